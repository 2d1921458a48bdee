"""Model numbers, catalogue numbers and other identifiers, without their punctuation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from autoalign.core.arrays import Ints, Mask, mask_of, number, numbering, starts_of
from autoalign.core.strings import containing
from autoalign.entities.entities import Entities
from autoalign.values.dates import read_date
from autoalign.values.numbers import read_number

_ADDRESS = re.compile(r"[a-z][a-z+.-]*://[^/]*/|urn:[\w-]+:|(?:doi|tel|mailto):", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[\W_]+")
_PATH_MARK = re.compile("[/#=]")
_DIGIT = re.compile(r"\d")
_SIGN_OF_A_CODE = r"\d|[^\W\d_a-z]([^a-z]|$)"  # a digit, or the end of what may be a word in capitals
_SHORTEST, _SHORTEST_NUMBER, _LONGEST = 4, 5, 60
_END_OF_AN_IRI = 12  # characters, enough for the shortest code with its punctuation
_MOST_WORDS = 60  # further into a long text, codes are those of other things


@dataclass(frozen=True, eq=False)
class Codes:
    """The codes of node n are starts[n]:starts[n + 1]."""

    owner: Ints
    starts: Ints
    text: list[str]
    holders: Ints  # how many nodes of the input have the code
    # A plain number, or the node's own IRI. Two of these are equal by chance, or compared as values already.
    is_bare: Mask
    value_of: Ints  # the predicate of which the code is the whole value, or -1


_Held = tuple[int, str, bool, int]  # a node, its code, and the last two fields of `Codes`


def find_codes(source: Entities, target: Entities) -> tuple[Codes, Codes]:
    of_source = list(_stated_codes(source))
    if target is source:
        codes = _as_codes(source, [*_own_codes(source, of_source), *of_source])
        return codes, codes
    of_target = list(_stated_codes(target))
    return (
        _as_codes(source, [*_own_codes(source, of_target), *of_source]),
        _as_codes(target, [*_own_codes(target, of_source), *of_target]),
    )


def _as_codes(side: Entities, held: list[_Held]) -> Codes:
    found = {(node, code): (is_bare, value_of) for node, code, is_bare, value_of in held}
    ordered = sorted(found)
    owner = np.array([node for node, _ in ordered], np.int64)
    is_bare, value_of = np.array([found[held] for held in ordered], np.int64).reshape(-1, 2).T
    texts = [code for _, code in ordered]
    ids = number(texts, numbering())
    return Codes(owner, starts_of(owner, side.size), texts, np.bincount(ids)[ids], is_bare > 0, value_of)


def _own_codes(side: Entities, of_other_graph: list[_Held]) -> Iterator[_Held]:
    """The codes in the nodes' own IRIs. To save time, only IRIs that end like a code of the other graph are read."""
    graph, endings = side.graph, {code[-_SHORTEST:] for _, code, is_bare, _ in of_other_graph if not is_bare}
    if not endings or graph.opaque_ids:
        return
    for node in np.flatnonzero(side.linkable & side.described & containing(_DIGIT.pattern, graph.nodes)).tolist():
        iri = graph.nodes[node]
        if _squeezed(unquote(iri)[-_END_OF_AN_IRI:])[-_SHORTEST:] in endings:
            yield from ((node, code, True, -1) for code in _codes_in_iri(iri))


def _stated_codes(side: Entities) -> Iterator[_Held]:
    graph = side.graph
    tail = graph.edges[:, 2]
    is_reference = ~side.typing & ~side.described[tail] & (tail < graph.iri_count) & (side.degrees[tail] == 1)
    for node, _, other in graph.edges[is_reference].tolist():
        yield from ((node, code, False, -1) for code in _codes_in_iri(graph.nodes[other]))

    of_literals = {}  # the codes, whether the value is a bare number, and whether it is one code as a whole
    for literal in np.flatnonzero(containing(_SIGN_OF_A_CODE, graph.values)).tolist():
        if side.value_keys[literal] and (codes := _codes_of(side, literal)):
            value = side.readings(literal)[0]
            of_literals[literal] = codes, value.isdigit(), len(value) <= _LONGEST and _squeezed(value) in codes
    has_code = mask_of(np.fromiter(of_literals, np.int64), len(graph.values))
    for node, predicate, literal in graph.attributes[has_code[graph.attributes[:, 2]]].tolist():
        codes, is_bare, is_whole = of_literals[literal]
        yield from ((node, code, is_bare, predicate if is_whole else -1) for code in codes)


def _codes_of(side: Entities, literal: int) -> list[str]:
    """The codes in a literal's likeliest reading and, unless that is a date or an amount, in its written text."""
    reading, written = side.readings(literal)[0], side.graph.values[literal].strip()
    codes = _codes_in(reading)
    return codes if reading == written or not codes else list(dict.fromkeys(codes + _codes_in(written)))


def _codes_in(text: str) -> list[str]:
    """The text as a whole and each of its words, where they look like codes."""
    text = text.strip()
    if _ADDRESS.match(text):
        return _codes_in_iri(text)
    if read_date(text) or (not text.isdigit() and read_number(text) is not None):
        return []
    words = text.split(maxsplit=_MOST_WORDS)[:_MOST_WORDS]
    found = [word for word in words if (word.isupper() and not text.isupper()) or _has_digit(word)]
    if len(words) > 1 and len(text) <= _LONGEST and len(_DIGIT.findall(text)) > len(text) / 3:  # a spaced number
        found.append(text)
    return _long_enough(found)


def _has_digit(word: str) -> bool:
    return not word.isalpha() and bool(_DIGIT.search(word))


def _codes_in_iri(iri: str) -> list[str]:
    """The last one, two and three segments of its path, since a code such as a DOI holds slashes itself."""
    if not (address := _ADDRESS.match(iri)):
        return []
    path = unquote(iri[address.end() :])
    if not _DIGIT.search(path):
        return []
    parts = _PATH_MARK.split(path)
    endings = ("".join(parts[start:]) for start in range(len(parts))[-3:])
    return _long_enough([ending for ending in endings if _DIGIT.search(ending)])


def _long_enough(spellings: list[str]) -> list[str]:
    codes = map(_squeezed, spellings)
    return [code for code in codes if (_SHORTEST_NUMBER if code.isdigit() else _SHORTEST) <= len(code) <= _LONGEST]


def _squeezed(text: str) -> str:
    return _PUNCTUATION.sub("", text).casefold()
