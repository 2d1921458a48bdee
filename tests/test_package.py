import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphs import EXAMPLES, FILMS, MOVIES, ROOT, pairs_in


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_command_works_when_installed_elsewhere(origin, tmp_path):
    for name in ("autoalign", "prompts"):
        shutil.copytree(ROOT / name, f"project/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, "project")
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "-o", "dist", "project")
        (package,) = Path("dist").glob("*.whl")
    else:
        for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
            run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, cwd="project")
        package = f"git+{(tmp_path / 'project').as_uri()}"
    run(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "-t", "site", package
    )

    for name in ("prompts/type_alignment.txt", "review/report.js"):
        assert Path("site/autoalign", name).exists()
    options = "--llm", "replay", "--cache-dir", ROOT / "cache", "--report", "report.html"
    run("site/bin/autoalign", "align", FILMS, MOVIES, "-o", "x.nt", *options, env=os.environ | {"PYTHONPATH": "site"})
    assert pairs_in("x.nt") == pairs_in(EXAMPLES / "gold.tsv")


@pytest.mark.parametrize("command", [[], ["align"]])
def test_help_imports_nothing_slow(command):
    shown = run(sys.executable, "-X", "importtime", "-m", "autoalign", *command, "--help")
    assert "Usage" in shown.stdout
    assert not {"numpy", "torch", "rdflib"} & {line.split("|")[-1].strip() for line in shown.stderr.splitlines()}


def test_a_terminal_gets_progress_bars(cli, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "Training embeddings" in cli("align", FILMS, MOVIES, "-o", "x.nt", "--encoder", "none").err


@pytest.mark.parametrize(
    ("script", "arguments", "shown"),
    [
        ("align_dumps.py", [], "Partner: Солярис"),
        ("try_prompts.py", ["stub"], "stub with terse_prompt.txt"),
        ("replay_cache.py", [], "replay of local:"),
        ("join_tables.py", [], "Mei Ling Zhou"),
    ],
)
def test_the_examples_run(script, arguments, shown, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", [script, *arguments])
    runpy.run_path(EXAMPLES / script)
    assert shown in capsys.readouterr().out
