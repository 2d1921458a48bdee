"""Prompt files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from autoalign.errors import AutoAlignError
from autoalign.io.streams import open_text

_PLACEHOLDERS = ("source_types", "target_types")


@dataclass(frozen=True)
class Question:
    prompt: str
    source_types: Sequence[str]
    target_types: Sequence[str]


class Prompt:
    """Text with $source_types and $target_types in it. Each becomes a JSON array, so names stay data."""

    def __init__(self, path: str | None = None) -> None:
        self._template = read_template(path, "type_alignment.txt", _PLACEHOLDERS)

    def ask(self, source_types: Sequence[str], target_types: Sequence[str]) -> Question:
        lists = (json.dumps(list(names), ensure_ascii=False) for names in (source_types, target_types))
        text = self._template.safe_substitute(dict(zip(_PLACEHOLDERS, lists, strict=True)))
        return Question(text, source_types, target_types)


def read_template(path: str | None, built_in: str, placeholders: Sequence[str]) -> Template:
    if path is None:
        text = files("autoalign.prompts").joinpath(built_in).read_text(encoding="utf-8")
    else:
        with open_text(Path(path)) as stream:
            text = stream.read()
    template = Template(text.strip())
    for name in placeholders:
        if name not in template.get_identifiers():
            raise AutoAlignError(f"{path}: the prompt lacks the placeholder ${name}")
    return template
