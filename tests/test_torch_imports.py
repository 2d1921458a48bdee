import ast

from graphs import ROOT


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.split(".")[0]


def test_only_the_neural_folder_imports_torch():
    package = ROOT / "autoalign"
    importers = [file for file in package.rglob("*.py") if "torch" in imported_packages(file)]
    assert {file.relative_to(package).parts[0] for file in importers} == {"neural"}
