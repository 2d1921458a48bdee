import random
from itertools import permutations, product
from pathlib import Path

import pytest
import torch

from graphs import A, B, align, f1, pairs_of, word, world, world_files

SOURCE, TARGET, GOLD = world(overlap=1)


@pytest.mark.parametrize(
    ("options", "least"),
    [
        ({}, 0.97),
        ({"aggregation": "weighted"}, 0.97),
        ({"transitivity": True}, 0.8),
        ({"type_alignment": False}, 0.97),
        ({"value_encoder": "sum"}, 0.7),
        ({"value_encoder": "lstm"}, 0.7),
        ({"bootstrap": 2}, 0.97),
    ],
    ids=str,
)
def test_each_variant_aligns(options, least):
    assert f1(pairs_of(align(SOURCE, TARGET, method="autoalign", **options)), GOLD) >= least


def right_predicates(sides, **options):
    """How many predicates are paired rightly: a:a0 with b:b0, and so on."""
    pairs = align(*sides, method="autoalign", **options).predicate_pairs
    return sum(pair.source.removeprefix(f"{A}a") == pair.target.removeprefix(f"{B}b") for pair in pairs)


def typed_graphs(tags=0, tags_each=0):
    """Twelve predicates that only their ends' kinds can pair: no entity, name or value is shared.

    Besides its kind, each entity has `tags_each` of its own graph's `tags` as types, which mean nothing.
    """
    rng, sides = random.Random(0), []
    kinds = ["Person", "Town", "Firm", "River", "Book", "Song", "Ship", "Bird"]
    ends = rng.sample(list(permutations(range(len(kinds)), 2)), 12)
    for side in "ab":
        own_tags, lines = [word(rng) + word(rng) for _ in range(tags)], []
        for (kind, name), n in product(enumerate(kinds), range(12)):
            lines += [f"{side}:{side}{kind}x{n} a {side}:{t} ." for t in [name, *rng.sample(own_tags, tags_each)]]
        for (predicate, (head, tail)), n in product(enumerate(ends), range(12)):
            lines.append(f"{side}:{side}{head}x{n} {side}:{side}{predicate} {side}:{side}{tail}x{rng.randrange(12)} .")
        sides.append("\n".join(lines))
    return sides


@pytest.mark.parametrize("aggregation", ["attention", "weighted"])
def test_the_predicate_module_pairs_predicates_by_their_aligned_types(aggregation):
    assert right_predicates(typed_graphs(), aggregation=aggregation) == 12
    assert right_predicates(typed_graphs(), aggregation=aggregation, type_alignment=False) == 0


def test_attention_finds_the_one_type_that_matters_among_many():
    assert right_predicates(typed_graphs(tags=50, tags_each=14)) >= 5


def test_the_weighted_sum_favours_a_rare_type_over_many_common_ones():
    assert right_predicates(typed_graphs(tags=30, tags_each=20), aggregation="weighted") >= 8


def test_the_attribute_module_pairs_predicates_by_their_values():
    """All values are words and nothing has a type, so the predicates look alike to the other modules."""
    rng = random.Random(0)
    columns = [[word(rng) for _ in range(4)] for _ in range(5)]
    cells = list(product(range(60), enumerate(columns)))
    sides = ["".join(f'{s}:{s}x{n} {s}:{s}{p} "{rng.choice(words)}" .' for n, (p, words) in cells) for s in "ab"]
    assert right_predicates(sides) == 5


@pytest.mark.parametrize("encoder", ["ngram", "sum", "lstm"])
def test_the_end_of_a_long_value_counts(encoder):
    endings = ["alder", "birch", "quince", "willow", "spruce"]
    side = "".join(f'{{0}}:e{n} {{0}}:note "{"all begin alike " * 20}{end * 3}" .' for n, end in enumerate(endings))
    result = align(side.format("a"), side.format("b"), method="autoalign", value_encoder=encoder)
    assert pairs_of(result) == {(f"{A}e{n}", f"{B}e{n}") for n in range(5)}


def test_the_structure_module_tells_namesakes_apart_in_graphs_with_no_types_or_labels():
    rng = random.Random(1)
    towns = [word(rng) + "ville" for _ in range(10)]
    source = "".join(f'a:p{n} a:name "Kim Lee" ; a:in a:{town} .' for n, town in enumerate(towns))
    target = "".join(f'b:p{n} b:name "Kim Lee" ; b:at b:{town} .' for n, town in enumerate(towns))
    names = [*towns, *(f"p{n}" for n in range(10))]
    assert pairs_of(align(source, target, method="autoalign")) == {(A + name, B + name) for name in names}


@pytest.mark.parametrize("method", ["autoalign", "full"])
def test_candidates_are_listed_best_first_whatever_the_threshold(cli, method):
    source, target, _ = world_files(people=40, overlap=1)
    options = "--method", method, "--threshold", "1", "--top-k", "12", "--encoder", "none"
    assert "No links" in cli("align", source, target, "-o", "x.nt", "--candidates", "c.tsv", *options).out
    header, *rows = (line.split("\t") for line in Path("c.tsv").read_text().splitlines())
    assert header == ["source", "target", "score"]
    assert len(rows) == 46 * 12
    assert rows == sorted(rows, key=lambda row: (row[0], -float(row[2])))
    assert cli("evaluate", "c.tsv", "gold.tsv").out.startswith("Hits@1 1.000")


def test_the_seed_decides_the_training():
    runs = [align(SOURCE, TARGET, method="autoalign", seed=seed).links for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("method", ["autoalign", "full", "nmn"])
def test_each_method_runs_on_cuda(method):
    assert f1(pairs_of(align(SOURCE, TARGET, method=method, device="cuda")), GOLD) > 0.95
