import random

import pytest

from graphs import A, B, align, f1, pairs_of, word, world, write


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


def namesakes(count):
    """Groups of five namesakes. Each has one neighbour that both graphs know, among four that only one does."""
    rng, sides = random.Random(0), []

    def name():
        return f"{word(rng)} {word(rng)}"

    groups, shared = [name() for _ in range(count // 5)], [name() for _ in range(count)]
    for side in "ab":
        lines = []
        for n in range(count):
            lines.append(f'{side}:e{n} rdfs:label "{groups[n // 5]}" .')
            for at, label in enumerate([shared[n], name(), name(), name(), name()]):
                lines.append(f'{side}:e{n} {side}:p {side}:n{n}x{at} . {side}:n{n}x{at} rdfs:label "{label}" .')
        sides.append("\n".join(lines))
    return sides


def test_the_matching_step_finds_the_shared_neighbour_that_the_convolution_averages_away():
    known = write("known.tsv", "".join(f"{A}e{n}\t{B}e{n}\n" for n in range(5)))
    unseen = {(f"{A}e{n}", f"{B}e{n}") for n in range(5, 105)}

    def right(matching):
        result = align(*namesakes(105), method="nmn", known=known, threshold=-1, neighbourhood_matching=matching)
        return len(pairs_of(result) & unseen)

    assert right(matching=True) >= right(matching=False) + 20
