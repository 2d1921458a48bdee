"""What the protocol promises, for every built-in kind of evidence."""

import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from autoalign import Evidence, Pairs
from autoalign.core.background import Worker
from autoalign.core.pairs import Posteriors
from autoalign.entities.entities import describe_pair
from autoalign.entities.pictures import Pictures
from autoalign.entities.rules import make_rules
from autoalign.entities.term_pairs import TermPair
from autoalign.evidence.fields.categories import Categories
from autoalign.evidence.kinds import NAMES, built_in_evidence
from autoalign.evidence.materials import Materials
from autoalign.io.graphs import read_pair
from autoalign.neural.embedding import Embedding
from autoalign.neural.sentences import HubEncoder
from autoalign.settings import Settings
from autoalign.task import Task
from graphs import A, B, turtle, word

PEOPLE, TOWNS = 330, 20
CYRILLIC = str.maketrans("abcdefgiklmnoprstuvzABCDEFGIKLMNOPRSTUVZ", "абцдефгиклмнопрстувзАБЦДЕФГИКЛМНОПРСТУВЗ")


def rich_world():
    """Something for every kind. A third of the names are renamed and in another script, so translation wakes."""
    rng, source, target = random.Random(0), [], []
    stems = [word(rng) for _ in range(30)]
    renamed = {stem: word(rng).translate(CYRILLIC) for stem in stems}
    for lines, side in ((source, "a"), (target, "b")):
        lines.append(f"{side}:e900 owl:disjointWith {side}:e901 .")
        lines += [f'{side}:e{800 + n} a {side}:e901 ; rdfs:label "{stems[n]}ton" .' for n in range(TOWNS)]
        lines.append(f"{side}:e902 rdfs:domain {side}:e900 . {side}:e903 rdfs:domain {side}:e901 .")
    for n in range(PEOPLE):
        parts, year, town, remark = rng.sample(stems, 2), 1800 + rng.randrange(200), rng.randrange(TOWNS), word(rng)
        name = " ".join(parts)
        other = [" ".join(map(renamed.get, parts)), name.translate(CYRILLIC), f"{name}, {stems[town]}ton"][n % 3]
        for lines, side, label in ((source, "a", name), (target, "b", other)):
            lines.append(
                f'{side}:e{n} a {side}:e900 ; rdfs:label "{label}" ; {side}:year {year} ;'
                f' {side}:in {side}:e{800 + town} ; {side}:{side}sort "{stems[n % 7 + 7 * (side == "b")]}" ;'
                f' {side}:{side}note "{remark} XQ-{n:03}" ; owl:sameAs <http://shared.example/{n}> .'
            )
    return turtle("\n".join(source)), turtle("\n".join(target))


@pytest.fixture(scope="module")
def run():
    settings = Settings()
    sides = describe_pair(*read_pair(*rich_world(), settings), settings)
    numbers = [*range(PEOPLE), *range(800, 800 + TOWNS), *range(900, 904)]
    links = Pairs(
        *(np.array([side.graph.node(f"{base}e{n}") for n in numbers]) for side, base in zip(sides, (A, B), strict=True))
    )
    task = Task(*sides, make_rules(*sides, settings, Pairs(), Pairs()), [], settings)
    pictures = tuple(
        Pictures(np.sort(end[:4]), np.searchsorted(np.sort(end[:4]), np.arange(side.size + 1)), np.eye(4, dtype="f"))
        for side, end in zip(sides, links.ends, strict=True)
    )
    aligned = [TermPair(f"{A}e{n}", f"{B}e{n}", 1.0) for n in (900, 901)]
    # Fields are left out of the others' sight, or they would take the values from them.
    materials = Materials(
        *sides, aligned, Embedding(task, Worker()), HubEncoder(settings.encoder, "cpu"), pictures, ["fields"]
    )
    kinds = {kind.name: kind for kind in built_in_evidence(materials)}
    with_fields = replace(materials, without=())
    kinds |= {"fields": with_fields.field_pairs.evidence[0], "categories": Categories(with_fields)}
    posteriors = Posteriors(links, np.ones(len(links)))
    alike = Posteriors(links[2:PEOPLE:3], np.ones(PEOPLE // 3))  # the links whose names are in one script
    materials.update(posteriors)
    for kind in list(kinds.values()) * 2:
        kind.update(alike if kind.name == "unlike-names" else posteriors)
        kind.propose(*(end[::5] for end in links.ends))
    others = Pairs.union(*(Pairs(links.source, np.roll(links.target, step)) for step in (1, 2, 5, 25)))
    return SimpleNamespace(kinds=kinds, links=links, others=others)


def tells_links_from_other_pairs(kind, run):
    of_links, of_others = (
        kind.weight * np.nan_to_num(kind.score(pairs) - kind.neutral) for pairs in (run.links, run.others)
    )
    return of_links.mean() > of_others.mean()


def test_each_kind_has_something_to_compare(run):
    assert set(run.kinds) == set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_score_lies_between_0_and_1_and_ignores_the_other_pairs(run, name):
    kind, pairs = run.kinds[name], run.links + run.others
    scores, some = kind.score(pairs), np.random.default_rng(0).permutation(len(pairs))[:300]
    assert not np.any((scores < -1e-6) | (scores > 1 + 1e-6))
    np.testing.assert_allclose(kind.score(pairs[some]), scores[some], atol=1e-5)
    assert len(kind.score(Pairs())) == 0


@pytest.mark.parametrize("name", NAMES)
def test_proposals_stay_among_the_nodes_asked_for(run, name):
    sources, targets = np.arange(1, 30, 2), np.arange(5, 25)
    proposed = run.kinds[name].propose(sources, targets)
    assert np.isin(proposed.source, sources).all()
    assert np.isin(proposed.target, targets).all()


# A term frequency adjustment only takes back some of what the likeness of two names gave.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "namesakes"])
def test_true_links_get_more_support_than_other_pairs(run, name):
    assert tells_links_from_other_pairs(run.kinds[name], run)


def test_the_contract_fails_a_kind_that_never_has_a_score(run):
    class Silent(Evidence):
        name = "silent"

        def score(self, pairs):
            return np.full(len(pairs), np.nan)

    assert not tells_links_from_other_pairs(Silent(), run)
