import itertools
import random
import re

import numpy as np
import pytest

import autoalign
from autoalign.evidence.kinds import NAMES
from autoalign.settings import DEFAULT_ENCODER
from graphs import DUMPS, EXAMPLES, FILMS, MOVIES, A, B, align, f1, pairs_in, pairs_of, word, world, world_files

SOURCE, TARGET, GOLD = world()


def partners(result, source):
    return [link.target for link in result.links if link.source == A + source]


def test_the_example_is_aligned_exactly(example):
    assert pairs_of(example) == pairs_in(EXAMPLES / "gold.tsv")


@pytest.mark.parametrize("seed", range(3))
def test_entities_without_a_partner_stay_unlinked(seed):
    source, target, gold = world(seed, people=300, overlap=0.5)
    assert pairs_of(align(source, target)) == gold


@pytest.mark.parametrize("kind", NAMES)
def test_no_one_kind_of_evidence_is_indispensable(kind):
    result = align(SOURCE, TARGET, without=[kind])
    assert not [name for name in result.candidates.evidence if name.split()[0] == kind.replace("fields", "field")]
    assert f1(pairs_of(result), GOLD) > 0.97


def test_the_kinds_of_evidence_keep_the_names_that_users_know():
    known = (
        "clashes codes context embedding fields hierarchy identifiers images keys lexicon meaning missing names "
        "neighbours qualifiers relations short-names signatures sounds translation types values wording words"
    )
    assert set(known.split()) <= set(NAMES)


def test_predicates_are_aligned_from_the_data_with_their_inverses():
    found = {(pair.source, pair.target): pair.inverse for pair in align(SOURCE, TARGET).predicate_pairs}
    assert found.items() >= {(f"{A}birthDate", f"{B}p1"): False, (f"{A}livesIn", f"{B}p2"): True}.items()


def test_types_with_opaque_names_are_aligned_from_the_data():
    result = align(SOURCE, TARGET.replace("b:Person", "b:C1").replace("b:Town", "b:C2"))
    assert {(pair.source, pair.target) for pair in result.type_pairs} == {
        (f"{A}Person", f"{B}C1"),
        (f"{A}Town", f"{B}C2"),
    }


@pytest.mark.parametrize("people", [12, 60, 600])
def test_unrelated_graphs_of_the_same_shape_give_no_links(people):
    assert not align(world(1, people)[0], world(2, people)[1]).links


def test_the_summary_says_why_there_are_no_links(cli):
    run = cli("align", world_files()[0], DUMPS / "target.ttl", "-o", "links.nt")
    assert (run.status, pairs_in("links.nt")) == (0, set())
    assert "nothing in common" in run.out


def test_many_to_one_serves_a_source_with_duplicates():
    doubled = SOURCE + "\n".join(line.replace("a:p", "a:copy") for line in SOURCE.splitlines()[13:33])
    single = [link.target for link in align(doubled, TARGET, cardinality="one-to-one").links]
    assert len(single) == len(set(single))
    copies = {(a.replace("/p", "/copy"), b) for a, b in GOLD if f"a:copy{a.rpartition('/p')[2]} " in doubled}
    assert pairs_of(align(doubled, TARGET, cardinality="many-to-one")) == GOLD | copies


def test_a_namesake_with_another_birth_date_is_not_linked():
    source = SOURCE + 'a:x a a:Person ; rdfs:label "Quentin Hawe" ; a:birthDate "1801-01-01"^^xsd:date .'
    same, other = (
        f'b:x a b:Person ; b:name "Quentin Hawe" ; b:p1 "{day}"^^xsd:date .' for day in ("1801-01-01", "1877-07-07")
    )
    assert partners(align(source, TARGET + same), "x") == [f"{B}x"]
    assert partners(align(source, TARGET + other), "x") == []


def test_a_namesake_of_another_type_is_not_linked():
    source = SOURCE + 'a:x a a:Person ; rdfs:label "Washington" .'
    assert partners(align(source, TARGET + 'b:x a b:Person ; b:name "Washington" .'), "x") == [f"{B}x"]
    assert partners(align(source, TARGET + 'b:x a b:Town ; b:name "Washington" .'), "x") == []


def test_twins_that_nothing_tells_apart_are_not_linked():
    result = align(SOURCE + 'a:x rdfs:label "Quentin" .', TARGET + 'b:x1 b:name "Quentin" . b:x2 b:name "Quentin" .')
    assert partners(result, "x") == []
    assert "cannot tell" in autoalign.explain(result, f"{A}x")


@pytest.mark.parametrize(
    "mention",
    [
        "b:x foaf:homepage <http://pages.example/Quentin_Hawe> .",
        "b:x b:seeAlso <http://pages.example/Quentin_Hawe> .",
        'b:x b:subject b:Category:Quentin_Hawe . b:Category:Quentin_Hawe rdfs:label "Quentin Hawe" .',
        'b:x b:hasSynonym b:s1 . b:s1 rdfs:label "Quentin Hawe" .',
    ],
)
def test_a_mention_never_takes_the_place_of_the_described_entity(mention):
    target = f'{TARGET} b:x b:name "Quentin Hawe" ; b:shoe 44 ; b:note "painter of long grey coastlines" . {mention}'
    assert partners(align(SOURCE + 'a:x rdfs:label "Quentin Hawe" .', target), "x") == [f"{B}x"]


def test_blank_nodes_carry_evidence_but_are_never_linked():
    rng = random.Random(0)
    streets = [f"{word(rng)} Street" for _ in range(15)]
    side = "".join(f'{{0}}:e{n} {{0}}:address [ {{0}}:street "{street}" ] .' for n, street in enumerate(streets))
    assert pairs_of(align(side.format("a"), side.format("b"))) == {(f"{A}e{n}", f"{B}e{n}") for n in range(15)}


@pytest.mark.parametrize("predicate", ["{0}:about", "owl:sameAs"])
def test_an_iri_that_both_graphs_use_is_evidence(predicate):
    side = "".join(f"{{0}}:e{n} {predicate} <http://shared.example/{n * 7919}> ." for n in range(20))
    assert pairs_of(align(side.format("a"), side.format("b"))) == {(f"{A}e{n}", f"{B}e{n}") for n in range(20)}


ENGLISH = "Germany France Japan Egypt Brazil India Greece Canada Spain Sweden Mexico Australia"


@pytest.mark.parametrize(
    "foreign",
    [
        "德国 法国 日本 埃及 巴西 印度 希腊 加拿大 西班牙 瑞典 墨西哥 澳大利亚",
        "Германия Франция Япония Египет Бразилия Индия Греция Канада Испания Швеция Мексика Австралия",
        "ألمانيا فرنسا اليابان مصر البرازيل الهند اليونان كندا إسبانيا السويد المكسيك أستراليا",
        "Deutschland Frankreich Japan Ägypten Brasilien Indien Griechenland Kanada Spanien Schweden Mexiko Australien",
    ],
    ids=["Chinese", "Russian", "Arabic", "German"],
)
def test_names_in_other_languages_need_no_flag(foreign):
    source, target = (
        "".join(f'{side}:e{n} rdfs:label "{name}" .' for n, name in enumerate(names.split()))
        for side, names in (("a", foreign), ("b", ENGLISH))
    )
    assert pairs_of(align(source, target, encoder=DEFAULT_ENCODER)) == {(f"{A}e{n}", f"{B}e{n}") for n in range(12)}


def test_an_unknown_script_is_learned_from_the_links():
    """Half the people have no birth date, and their names are in a cipher that only the other half can teach."""
    source, target, gold = world(people=1200, overlap=1, typos=0)
    syllables = [consonant + vowel for consonant in "bcdfgklmnprstvz" for vowel in "aeiou"]
    cipher = {syllable: chr(0x4E00 + 37 * n) for n, syllable in enumerate(syllables)}
    lines = source.splitlines()
    for n, line in enumerate(lines[200:], 200):
        name = line.split('"')[1]
        letters = name.replace(" ", "").lower()
        line = line.replace(name, "".join(cipher[letters[at : at + 2]] for at in range(0, len(letters), 2)))
        lines[n] = line if n % 2 else re.sub("a:birthDate [^;]*;", "", line)
    learned, unlearned = (align("\n".join(lines), target, without=off) for off in ([], ["translation", "lexicon"]))
    assert f1(pairs_of(learned), gold) > f1(pairs_of(unlearned), gold) + 0.05


@pytest.mark.parametrize("options", [["--source-type", "Film"], ["--target-type", "http://cinema.example/terms#Movie"]])
def test_types_limit_the_links_while_the_rest_give_evidence(cli, options):
    cli("align", FILMS, MOVIES, "-o", "links.tsv", *options)
    assert pairs_in("links.tsv") == {link for link in pairs_in(EXAMPLES / "gold.tsv") if "/item/m" in link[1]}


def test_an_unknown_type_is_refused(cli):
    assert cli("align", FILMS, MOVIES, "-o", "links.tsv", "--source-type", "Flim").refused("Flim")


def noisy_world(seed):
    """Common names, and years in place of dates, so that many links are truly in doubt."""
    rng, sides, gold = random.Random(seed), {"a": [], "b": []}, set()
    names = [word(rng) for _ in range(25)]
    for n in range(1500):
        name, year, present = (
            " ".join(rng.sample(names, 2)),
            rng.randint(1950, 1990),
            rng.choice(["ab", "ab", "a", "b"]),
        )
        for side in present:
            sides[side].append(f'{side}:e{n} rdfs:label "{name}" ; {side}:year {year + (rng.random() < 0.15)} .')
        gold |= {(f"{A}e{n}", f"{B}e{n}")} if present == "ab" else set()
    return "\n".join(sides["a"]), "\n".join(sides["b"]), gold


def test_estimated_precision_is_near_the_truth_and_can_be_raised():
    gaps, shortfalls = [], []
    for source, target, gold in map(noisy_world, range(4)):
        result = align(source, target)
        wanted = (result.estimated_precision + result.links[0].confidence) / 2
        strict = result.with_precision(wanted)
        precision, strict_precision = (len(pairs_of(r) & gold) / len(r.links) for r in (result, strict))
        gaps.append(abs(result.estimated_precision - precision))
        assert strict.estimated_precision >= wanted - 1e-9
        assert pairs_of(strict) < pairs_of(result)
        assert strict_precision > precision
        shortfalls.append(wanted - strict_precision)
    assert np.mean(gaps) < 0.05
    assert np.mean(shortfalls) < 0.05


def test_a_user_can_add_evidence():
    class SameNumber(autoalign.Evidence):
        name, weight = "same-number", 15.0

        def __init__(self, source, target):
            self.numbers = [
                np.array([int(iri.rpartition("e")[2]) for iri in side.graph.nodes]) for side in (source, target)
            ]

        def score(self, pairs):
            return self.numbers[0][pairs.source] == self.numbers[1][pairs.target]

        def propose(self, sources, targets):
            return autoalign.Pairs(np.repeat(sources, len(targets)), np.tile(targets, len(sources)))

    sides = ["".join(f'{side}:e{n} {side}:note "alike" .' for n in range(10)) for side in "ab"]
    assert not align(*sides).links
    result = align(*sides, evidence=[SameNumber])
    assert pairs_of(result) == {(f"{A}e{n}", f"{B}e{n}") for n in range(10)}
    assert "same-number +15.0" in autoalign.explain(result, f"{A}e1")


def test_adaptive_weights_favour_names_where_edges_are_few():
    fixed, adaptive = (align(SOURCE, TARGET, adaptive_weights=on) for on in (False, True))
    for entity, sign in ((min(GOLD)[0], 1), (f"{A}t0", -1)):
        rows = [r.linked_rows[[link.source for link in r.links].index(entity)] for r in (fixed, adaptive)]
        names = [r.candidates.evidence["names"][row] for r, row in zip((fixed, adaptive), rows, strict=True)]
        assert np.sign(names[1] - names[0]) == sign


def test_a_hub_and_a_value_that_all_share_bring_no_flood_of_candidates():
    source, target, gold = world(people=2000, overlap=1)
    source = source.replace("a a:Person ;", 'a a:Person ; a:in a:hub ; a:state "alive" ;')
    target = target.replace("a b:Person ;", 'a b:Person ; b:in b:hub ; b:state "alive" ;')
    result = align(source, target)
    assert pairs_of(result) == gold | {(f"{A}hub", f"{B}hub")}
    assert len(result.candidates.pairs) < 15 * len(gold)


def test_rare_names_made_of_common_words_are_found():
    rng = random.Random(0)
    names = list(itertools.product(*([word(rng) for _ in range(20)] for _ in range(3))))
    side = "".join(f'{{0}}:e{n} rdfs:label "{" ".join(name)}" .' for n, name in enumerate(names))
    assert len(align(side.format("a"), side.format("b")).links) > 0.99 * len(names)
