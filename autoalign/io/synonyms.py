"""Reads a file of synonyms, in the format of Solr and Elasticsearch."""

import re
from pathlib import Path

from autoalign.core.text import fold
from autoalign.errors import AutoAlignError
from autoalign.io.streams import open_text
from autoalign.values.synonyms import NO_SYNONYMS, Synonyms

_ENTRY = re.compile(r'\s*"[^"]*"|[^,;\t]+')
_IGNORED = ""  # words to ignore are synonyms of nothing


def read_synonyms(path: str | None) -> Synonyms:
    """The file's synonyms. Lines that share a phrase make one group, whose first phrase replaces the others."""
    if path is None:
        return NO_SYNONYMS
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet([_IGNORED])
    with open_text(Path(path)) as stream:
        for number, line in enumerate(stream, 1):
            phrases = _phrases(line)
            if len(phrases) == 1:
                advice = f"list its synonyms after commas, or write `{phrases[0] or 'WORD'} =>` to ignore it"
                raise AutoAlignError(f"{path}, line {number}: a phrase stands alone; {advice}")
            for phrase in phrases:
                groups.add(phrase)
                groups.merge(phrases[0], phrase)
    firsts: dict[str, str] = {}
    replacements = {phrase: firsts.setdefault(groups[phrase], phrase) for phrase in groups}
    del replacements[_IGNORED]
    return Synonyms(replacements)


def _phrases(line: str) -> list[str]:
    """The line's folded phrases, with those after an arrow first."""
    if line.lstrip().startswith("#"):
        return []
    left, arrow, right = line.partition("=>")
    before, after = (list(filter(None, map(fold, _ENTRY.findall(part)))) for part in (left, right))
    return (after or [_IGNORED]) + before if arrow else before
