import random

import pytest

from graphs import A, B, align, f1, pairs_of, world, write


@pytest.mark.parametrize("matching", [True, False])
def test_it_trains_on_the_full_methods_links(matching):
    source, target, gold = world(overlap=1)
    result = align(source, target, method="nmn", neighbourhood_matching=matching)
    assert f1(pairs_of(result), gold) > 0.97
    assert "confident links of the full method" in result.notes[-1]


def test_known_links_teach_it_to_align_nameless_neighbours():
    rng = random.Random(0)
    edges = [(node, rng.randrange(100)) for node in range(200) for _ in range(4)]
    source, target = ("".join(f"{side}:e{a} {side}:p {side}:e{b} ." for a, b in edges) for side in "ab")
    known = write("known.tsv", "".join(f"{A}e{n}\t{B}e{n}\n" for n in range(100)))
    unseen = {(f"{A}e{n}", f"{B}e{n}") for n in range(100, 200)}
    result = align(source, target, method="nmn", known=known, threshold=-1)
    assert "100 known links" in result.notes[-1]
    assert len(pairs_of(result) & unseen) > 80


def test_the_matching_step_changes_the_distances():
    sides = world(people=30)[:2]
    with_step, without = (align(*sides, method="nmn", neighbourhood_matching=on).links for on in (True, False))
    assert [link.confidence for link in with_step] != [link.confidence for link in without]
