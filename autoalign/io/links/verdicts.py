"""Finds the column of a table that accepts or rejects its links. A rejection must never be read as a link."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from autoalign.core.text import local_name
from autoalign.core.vocabulary import DIFFERENT_FROM, EQUIVALENCES, INVERSE_OF
from autoalign.errors import some_of
from autoalign.io.rdf.syntax import fault

Records = Sequence[tuple[int, Mapping[str, str]]]  # each row's line, and its cells by the column's name

_log = logging.getLogger("autoalign")


def _spellings(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(), True) | dict.fromkeys(no.split(), False)


# These are verdicts whatever their column is called.
_DECISIONS = _spellings("accept accepted", "reject rejected")
_JUDGEMENTS = _spellings("correct approved confirmed match same", "incorrect wrong different mismatch nonmatch nomatch")
# These may answer any question. Spreadsheets translate TRUE and FALSE.
_ANSWERS = _spellings(
    "yes y true t 1 1.0 1,0 ok ✓ ✔ ✅ ja oui si sí sim wahr vrai verdadero vero waar",
    "no n false f 0 0.0 0,0 ✗ ✘ ❌ nein nee non não falsch faux falso onwaar",
)
_RELATIONS = {local_name(iri).lower(): iri != DIFFERENT_FROM for iri in (*EQUIVALENCES, INVERSE_OF, DIFFERENT_FROM)}
_VERDICTS = _DECISIONS | _JUDGEMENTS | _ANSWERS | _RELATIONS | {"=": True}
_MARKS = ("x", "+", "-", "?", "-1")  # whether these mean yes or no is anyone's guess
_FRACTION = re.compile(r"0?[.,]0*[1-9]\d*")

_ASKS_IF_RIGHT = re.compile(
    r"(is ?)?(decision( \(\d+\))?|verdict|judge?ment|status|relation|predicate|correct|match(ed)?|same|valid|ok|keep"
    r"|accept(ed)?|approved?|confirm(ed)?)\??"
)
_ASKS_IF_WRONG = re.compile(r"(is ?)?(reject(ed)?|wrong|incorrect|invalid|different|exclude|remove|delete)\??")
_OF_OTHER_THINGS = re.compile(
    r"(.* )?(notes?|comments?|remarks?|lang|language|locale|country|name|confidence|score|similarity|id)"
    r"|(source|target|subject|object) (label|type|category|row)|predicate modifier|reviewer agreement|rank|row|index|#"
)


def verdicts(path: Path | str, records: Records, others: Sequence[str]) -> list[bool | None] | None:
    """For each row yes, no or undecided; None if no column says. `others` are the columns beside the link's ends."""
    if (column := _verdict_column(path, records, others)) is None:
        _warn_of_stray_rejections(path, records, others)
        return None
    for line, record in records:
        if record[column] and _word(record[column]) not in _VERDICTS:
            raise fault(path, f"{record[column]!r} in the column {column!r} is neither yes nor no", line)
    return [_VERDICTS.get(_word(record[column])) for _, record in records]


def _verdict_column(path: Path | str, records: Records, others: Sequence[str]) -> str | None:
    if deciding := [name for name in others if name.partition(" (")[0] == "decision"]:
        others = deciding  # a second column of this name has its number added
    found = []
    for name in (name for name in others if not _OF_OTHER_THINGS.fullmatch(name)):
        words = [_word(record[name]) for _, record in records]
        if _is_verdict(name, set(words)):
            found.append(name)
        elif _may_be_verdict(name, words):
            raise fault(
                path,
                f"the column {name!r} may hold verdicts: in the header, call it 'decision' if yes means a right link, "
                "or 'note' to ignore it",
            )
    # A column that accepts every row, such as a relation, leaves the verdict to another.
    telling = [name for name in found if not all(_VERDICTS.get(_word(record[name])) for _, record in records)]
    if len(telling) > 1:
        raise fault(path, f"the columns {some_of(telling)} all hold verdicts: call the one that counts 'decision'")
    return next(iter(telling or deciding), None)


def _is_verdict(name: str, words: set[str]) -> bool:
    if _ASKS_IF_RIGHT.fullmatch(name):
        return True
    # Under any other name, an empty cell may well be a right link, so every row must speak.
    telling = _VERDICTS if name == "label" else _DECISIONS | _JUDGEMENTS  # a label is a name, or a 0 or 1
    return bool(words) and words <= telling.keys() and not _ASKS_IF_WRONG.fullmatch(name)


def _may_be_verdict(name: str, words: list[str]) -> bool:
    filled = [word for word in words if word]
    if _ASKS_IF_WRONG.fullmatch(name):
        return bool(filled)
    if any((_DECISIONS | _JUDGEMENTS).get(word) is False for word in set(filled)):
        return True
    if any(map(_FRACTION.fullmatch, filled)):  # confidences, of which many may be 1
        return False
    is_mostly_answers = sum(word in _VERDICTS or word in _MARKS for word in filled) > len(filled) / 2
    return is_mostly_answers and not all(map(_VERDICTS.get, words))


def _warn_of_stray_rejections(path: Path | str, records: Records, others: Sequence[str]) -> None:
    for name in others:
        if lines := [str(line) for line, record in records if _DECISIONS.get(record[name].lower()) is False]:
            message = "%s, line %s: the column %r rejects no link; if it should, call it 'decision'"
            _log.warning(message, path, some_of(lines), name)


def _word(cell: str) -> str:
    """The cell as verdicts are looked up: "No match" gives "nomatch", and a relation's IRI its last part."""
    word = (local_name(cell) if ":" in cell else cell).lower()
    return re.sub(r"(?<=[a-z])[ _-](?=[a-z])", "", word) or cell
