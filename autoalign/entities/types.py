"""Type alignment: by a language model, or on this machine from the types' names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints, blocks, mutual_best, rank_within
from autoalign.core.cosines import cosines
from autoalign.core.dense import Encoder, nearest, paired, unit_vectors
from autoalign.core.progress import stage
from autoalign.core.sparse import ngrams, tfidf
from autoalign.core.sparse_search import most_alike
from autoalign.core.text import fold, is_code
from autoalign.core.vocabulary import OWL, RDF, RDFS
from autoalign.entities.entities import Entities
from autoalign.entities.term_pairs import TermPair, best_first
from autoalign.errors import AutoAlignError
from autoalign.llm.prompting import UnusableReply
from autoalign.llm.type_matching import TypeMatcher, TypePrompt

_BATCH = 20
_SHORTLIST = 3
_LONGEST_NAME = 100
_LEAST_SIMILARITY = 0.6
_MODEL_CONFIDENCE = 0.9


@dataclass(frozen=True)
class TypeAlignment:
    pairs: list[TermPair]
    how: str


def align_types(
    source: Entities, target: Entities, encoder: Encoder | None, matcher: TypeMatcher | None, prompt: TypePrompt
) -> TypeAlignment:
    left, right = _by_name(source), _by_name(target)
    if not left or not right:
        return TypeAlignment([], "not aligned by name: a graph has no named types")
    if matcher:
        found = _ask(sorted(left), sorted(right), encoder, matcher, prompt)
        how = f"aligned by {matcher.name}"
    else:
        found = _compare(sorted(left), sorted(right), encoder)
        how = f"aligned on this machine from their names{' and a sentence encoder' if encoder else ''}, with no LLM"
    scores = {(a, b): score for (one, other), score in found.items() for a in left[one] for b in right[other]}
    scores |= {(iri, iri): 1.0 for iri in set().union(*left.values()) & set().union(*right.values())}
    return TypeAlignment(best_first([TermPair(*pair, round(score, 4)) for pair, score in scores.items()]), how)


def _by_name(side: Entities) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for iri, name in zip(side.type_ids, side.type_names, strict=True):
        if not iri.startswith((OWL, RDF, RDFS)) and not _is_opaque(name):
            named.setdefault(name[:_LONGEST_NAME], []).append(iri)
    return named


def _is_opaque(name: str) -> bool:
    """Such as "q5" or "c 0042", but not "e21 person"."""
    return is_code(name.replace(" ", "")) and not any(word.isalpha() and len(word) > 3 for word in name.split())


def _compare(left: list[str], right: list[str], encoder: Encoder | None) -> dict[tuple[str, str], float]:
    """Equal names pair off; of the rest, those that are each other's nearest and near enough."""
    spellings = {_squeezed(name): name for name in right}
    found = {(name, spellings[_squeezed(name)]): 1.0 for name in left if _squeezed(name) in spellings}
    left, right = (sorted(set(names) - {pair[end] for pair in found}) for end, names in enumerate((left, right)))
    if left and right:
        rows, columns, scores = _similar(left, right, encoder)
        for at in mutual_best(rows, columns, scores):
            if scores[at] >= _LEAST_SIMILARITY:
                found[left[rows[at]], right[columns[at]]] = min(float(scores[at]), 0.99)
    return found


def _similar(left: list[str], right: list[str], encoder: Encoder | None) -> tuple[Ints, Ints, Floats]:
    """A few targets for each source, scored by the better of spelling and meaning."""
    spelled = tfidf(*(ngrams([_squeezed(name) for name in names]) for names in (left, right)))
    rows, columns = most_alike(*spelled, _SHORTLIST)
    if encoder is None:
        return rows, columns, cosines(*spelled, rows, columns)
    meant = np.split(unit_vectors(encoder.encode(left + right)), [len(left)])
    more_rows, more_columns = nearest(meant[0], meant[1], _SHORTLIST)
    rows, columns = np.unique([np.append(rows, more_rows), np.append(columns, more_columns)], axis=1)
    return rows, columns, np.fmax(cosines(*spelled, rows, columns), paired(meant[0], meant[1], rows, columns))


def _ask(
    left: list[str], right: list[str], encoder: Encoder | None, matcher: TypeMatcher, prompt: TypePrompt
) -> dict[tuple[str, str], float]:
    questions = [prompt.ask(*batch) for batch in _batches(left, right, encoder)]
    found: dict[tuple[str, str], float] = {}
    try:
        with stage("Asking about types", len(questions)) as advance:
            for answer in matcher.answers(questions):
                found |= dict.fromkeys(answer, _MODEL_CONFIDENCE)
                advance(1)
    except UnusableReply as error:
        raise AutoAlignError(f"{matcher.name}: {error}; try again, another model or another --prompt") from error
    return found


def _batches(left: list[str], right: list[str], encoder: Encoder | None) -> Iterator[tuple[list[str], list[str]]]:
    """A few source types at a time, with all target types or, if those are many, with a shortlist."""
    if len(right) <= _BATCH * _SHORTLIST:
        yield from ((left[block], right) for block in blocks(len(left), _BATCH))
        return
    rows, columns, scores = _similar(left, right, encoder)
    listed = rank_within(rows, scores.round(3)) < _SHORTLIST
    for block in blocks(len(left), _BATCH):
        if len(offered := np.unique(columns[listed & (rows >= block.start) & (rows < block.stop)])):
            yield left[block], [right[column] for column in offered]


def _squeezed(name: str) -> str:
    return fold(name).replace(" ", "") or "0"
