import json
import random

import pytest
from langchain_core.language_models import FakeListChatModel

from graphs import A, B, align, f1, pairs_of, word

SYNONYMS = {"Ship": "Vehikel", "Hill": "Berg", "Town": "Ort", "Item": "Ding"}


def namesakes(towns, with_supertype):
    """Ships named after hills, which only their types tell apart, and towns with names of their own."""
    rng = random.Random(0)
    things = [(name, sort) for name in {f"{word(rng)} {word(rng)}" for _ in range(15)} for sort in ("Ship", "Hill")]
    things = sorted(things) + [(f"{word(rng)} {word(rng)}", "Town") for _ in range(towns)]
    numbers = rng.sample(range(1000), len(things))
    source = "".join(f'a:x{n} a a:{sort} ; rdfs:label "{name}" .' for n, (name, sort) in enumerate(things))
    target = "".join(
        f'b:q{n} a b:{SYNONYMS[sort]} ; rdfs:label "{name}" .' for n, (name, sort) in zip(numbers, things, strict=True)
    )
    if with_supertype:
        source, target = source.replace(" ; ", ", a:Item ; "), target.replace(" ; ", ", b:Ding ; ")
    return source, target, {(f"{A}x{n}", f"{B}q{other}") for n, other in enumerate(numbers)}


@pytest.mark.parametrize("towns", [0, 60])
@pytest.mark.parametrize("with_supertype", [False, True])
def test_a_models_type_pairs_tell_namesakes_apart(towns, with_supertype):
    source, target, gold = namesakes(towns, with_supertype)
    answer = json.dumps([[one.lower(), other.lower()] for one, other in SYNONYMS.items()])
    unaided = pairs_of(align(source, target))
    assert f1(unaided, gold) < 0.85
    assert pairs_of(align(source, target, llm=FakeListChatModel(responses=[answer]))) == gold
