"""What each kind of evidence means, in a line."""

import ast
from collections.abc import Iterable
from importlib.resources import files

from autoalign.evidence import KINDS


def glossary(names: Iterable[str]) -> dict[str, str]:
    """A user's own kinds, and those that only an older release had, are left out."""
    return {name: meaning for name in names if (meaning := _meaning(name))}


def _meaning(name: str) -> str:
    if name == "judge":
        return "A language model's verdict, weighed by how well it answered control questions."
    if name == "prior":
        return "The odds that two such entities are the same, before any evidence but how common their name is."
    if name == "decisions":
        return "What the pair loses for being like those that you rejected."
    if name.startswith("field "):
        return "How close the two entities' values are in this pair of fields."
    if name not in KINDS:
        return ""
    # Read, not imported: a kind may need libraries that are slow to load.
    source = files("autoalign.evidence").joinpath(name.replace("-", "_") + ".py").read_text("utf-8")
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]
