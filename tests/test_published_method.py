import random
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


@pytest.mark.parametrize("aggregation", ["attention", "weighted"])
def test_the_proximity_graph_brings_together_predicates_whose_names_share_nothing(aggregation):
    """No entity, name or value is shared, so only the aligned types can pair the predicates."""
    ends = [("Person", "Town"), ("Person", "Firm"), ("Town", "River"), ("Book", "Person"), ("Firm", "Book")]
    names = {"a": ["born", "job", "bank", "by", "prints"], "b": ["q1", "q2", "q3", "q4", "q5"]}
    rng, sides = random.Random(0), []
    for side, predicates in names.items():
        lines = [f"{side}:{kind[0]}{side}{n} a {side}:{kind} ." for kind in {*sum(ends, ())} for n in range(15)]
        for predicate, (head, tail) in zip(predicates, ends, strict=True):
            lines += [
                f"{side}:{head[0]}{side}{n} {side}:{predicate} {side}:{tail[0]}{side}{rng.randrange(15)} ."
                for n in range(15)
            ]
        sides.append("\n".join(lines))
    wanted = {(A + one, B + other) for one, other in zip(*names.values(), strict=True)}

    def found(**options):
        result = align(*sides, method="autoalign", aggregation=aggregation, **options)
        return {(pair.source, pair.target) for pair in result.predicate_pairs}

    assert found() == wanted
    assert not found(type_alignment=False) & wanted


@pytest.mark.parametrize("encoder", ["ngram", "sum", "lstm"])
def test_the_end_of_a_long_value_counts(encoder):
    endings = ["alder", "birch", "quince", "willow", "spruce"]
    side = "".join(f'{{0}}:e{n} {{0}}:note "{"all begin alike " * 20}{end * 3}" .' for n, end in enumerate(endings))
    result = align(side.format("a"), side.format("b"), method="autoalign", value_encoder=encoder)
    assert pairs_of(result) == {(f"{A}e{n}", f"{B}e{n}") for n in range(5)}


def test_structure_tells_namesakes_apart_in_graphs_with_no_types_or_labels():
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
