"""What the protocol promises, for every built-in kind of evidence."""

import numpy as np
import pytest

from autoalign import Pairs
from autoalign.comparing.materials import Materials
from autoalign.core.pairs import Beliefs
from autoalign.describing.rules import make_rules
from autoalign.evidence import KINDS
from autoalign.matching.gathering import built_in_evidence
from autoalign.neural.methods import embed
from autoalign.neural.sentences import HubEncoder
from autoalign.settings import Settings
from autoalign.task import Task

EVIDENCE = tuple(name for name in KINDS if name != "images")


@pytest.fixture(scope="module")
def kinds(example):
    sides, settings = (example.source, example.target), Settings()
    task = Task(*sides, make_rules(*sides, settings, Pairs(), Pairs()), example.type_pairs, settings)
    made = built_in_evidence(
        Materials(*sides, task.type_pairs, embed(task), HubEncoder(settings.encoder, "cpu"), None), ()
    )
    links = example.candidates.pairs[example.linked_rows]
    for kind in made * 2:
        kind.update(Beliefs(links, np.ones(len(links))))
        kind.propose(*(np.arange(side.size) for side in sides))
    return {kind.name: kind for kind in made}


@pytest.fixture
def every_pair(example):
    return Pairs(*np.indices((example.source.size, example.target.size)).reshape(2, -1))


def test_the_settings_name_every_kind(kinds):
    assert tuple(kinds) == EVIDENCE


@pytest.mark.parametrize("name", EVIDENCE)
def test_a_score_lies_between_0_and_1_and_ignores_the_other_pairs(kinds, name, every_pair):
    scores, some = kinds[name].score(every_pair), np.random.default_rng(0).permutation(len(every_pair))[:300]
    assert not np.any((scores < -1e-6) | (scores > 1 + 1e-6))
    np.testing.assert_allclose(kinds[name].score(every_pair[some]), scores[some], atol=1e-5)
    assert len(kinds[name].score(Pairs())) == 0


@pytest.mark.parametrize("name", EVIDENCE)
def test_proposals_stay_among_the_nodes_asked_for(kinds, name):
    sources, targets = np.arange(1, 30, 2), np.arange(5, 25)
    proposed = kinds[name].propose(sources, targets)
    assert np.isin(proposed.source, sources).all()
    assert np.isin(proposed.target, targets).all()


@pytest.mark.parametrize("name", sorted(set(EVIDENCE) - {"identifiers", "translation"}))
def test_true_links_get_more_support_than_other_pairs(kinds, name, example, every_pair):
    support = kinds[name].weight * kinds[name].score(every_pair)
    is_link = every_pair.among(example.candidates.pairs[example.linked_rows])
    assert np.nanmean(support[is_link]) > np.nanmean(support[~is_link])
