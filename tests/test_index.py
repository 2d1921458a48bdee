"""`autoalign.Index`: one record at a time."""

import random
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import autoalign
from graphs import MOVIE, ROOT, B, f1, pairs_of, turtle, word, write

STATES = {"MI": "Michigan", "OR": "Oregon", "TX": "Texas", "OH": "Ohio"}


def people(count, seed=0):
    rng = random.Random(seed)
    surnames, towns = ([word(rng) for _ in range(size)] for size in (count // 5, 20))
    return [
        {
            "id": f"t{number}",
            "name": f"{word(rng)} {rng.choice(surnames)}",
            "town": rng.choice(towns),
            "born": f"{rng.randint(1930, 1999)}-{rng.randint(1, 12):02}-{rng.randint(13, 28)}",
        }
        for number in range(count)
    ]


TARGET = people(300)
ONE = TARGET[7]


def visitor(person, rng):
    """In other columns, and perhaps with a letter less."""
    name, at = person["name"], rng.randrange(1, 25)
    return {
        "id": "s" + person["id"],
        "Guest": name[:at] + name[at + 1 :],
        "from": person["town"],
        "dob": person["born"],
    }


@pytest.fixture(scope="module")
def index():
    return autoalign.Index(TARGET)


@pytest.fixture(scope="module")
def source():
    rng = random.Random(1)
    return [visitor(person, rng) for person in TARGET[:30] + people(60, seed=2)[30:]]


@pytest.fixture(scope="module")
def run(source):
    return autoalign.align(source, TARGET, encoder="none")


def best(index, record):
    return index.lookup(record, 1)[0]


def test_a_code_is_as_common_as_in_the_whole_target():
    rng = random.Random(0)
    screens = [{"id": f"t{n}", "name": f"{word(rng)} {word(rng)} {'1080p' if n < 60 else ''}"} for n in range(300)]
    screens += [{"id": f"u{n}", "name": f"Velmora Quintex {word(rng)}"} for n in range(30)]
    screens[-1]["name"] += " 1080p"
    links = autoalign.Index(screens).lookup("Velmora Quintex 1080p", limit=12)
    assert links[0].target == "u29"
    assert 0 < links[0].reasons["codes"] < 1


def test_links_are_ranked_and_their_reasons_add_up_to_their_confidence(index):
    links = index.lookup({"id": "mine", "name": ONE["name"][1:], "born": ONE["born"]}, limit=4)
    assert [link.source for link in links] == ["mine"] * 4
    assert links[0].target == ONE["id"]
    assert links[0].confidence > 0.9
    assert sum(link.confidence for link in links) <= 1
    assert [link.confidence for link in links] == sorted((link.confidence for link in links), reverse=True)
    assert links[0].reasons["field born"] > 1
    assert links[1].reasons["rivals"] < 0
    stranger = best(index, "Mister " + ONE["name"].split()[1])
    assert expit(sum(stranger.reasons.values())) == pytest.approx(stranger.confidence, abs=0.03)
    assert stranger.confidence < 0.5


@pytest.mark.parametrize("record", [ONE | {"name": ONE["name"][1:]}, {"name": TARGET[9]["name"] + "s"}])
def test_a_look_up_weighs_the_evidence_as_a_run_on_that_one_record_does(index, record):
    """A kind that counted anything in the shortlist, and not in the whole target, would differ."""
    in_a_run, reasons = autoalign.align([record], TARGET, encoder="none").candidates[:1], best(index, record).reasons
    for kind in ("words", "lead", "names", "short-names", "wording", "lexicon"):
        leeway = 0.4 if kind == "lead" else 0.15  # a run counts the record too, which moves the gaps between candidates
        assert reasons.get(kind, 0) == pytest.approx(float(in_a_run.evidence[kind][0]), rel=leeway, abs=0.1), kind


def test_a_look_up_leaves_no_trace(index):
    before = index.lookup(ONE["name"] + " Quux")
    index.lookup({"name": "Quux Zork", "town": "Quux", "other": "Zork"})
    assert [link.reasons for link in index.lookup(ONE["name"] + " Quux")] == [link.reasons for link in before]


def test_a_limit_may_exceed_the_usual_shortlist(index):
    assert len({link.target for link in index.lookup(ONE, 60)}) == 60


def test_the_size_of_the_shortlist_hardly_moves_the_lead(index):
    few, many = (index.lookup(ONE, limit)[0].reasons["lead"] for limit in (1, 200))
    assert few == pytest.approx(many, rel=0.15)


def test_a_word_counts_by_how_rare_it_is_in_the_whole_target():
    """All of the shortlist has it, but few others do."""
    rows = [*TARGET, *({"id": f"z{n}", "name": f"Zyxel {person['name']}"} for n, person in enumerate(people(20, 3)))]
    reasons = best(autoalign.Index(rows), "Zyxel").reasons
    assert min(reasons[kind] for kind in ("words", "short-names")) > 0.1
    assert reasons.get("lexicon", 0) > -0.1


def test_to_agree_on_a_rare_or_a_precise_value_says_more():
    rows = [person | {"town": "Oslo" if number > 1 else "Vardø"} for number, person in enumerate(TARGET)]
    index = autoalign.Index(rows)
    assert best(index, rows[0]).reasons["field town"] > best(index, rows[9]).reasons.get("field town", 0) + 1
    by_year = best(index, rows[0] | {"born": rows[0]["born"][:4]})
    assert 0 < by_year.reasons["field born"] < best(index, rows[0]).reasons["field born"] - 1


def test_one_by_one_a_source_scores_as_in_its_run(run, source):
    autoalign.save(run, "run")
    index, gold = autoalign.Index("run"), {("s" + person["id"], person["id"]) for person in TARGET[:30]}
    links = [link for record in source for link in index.lookup(record) if link.confidence > 0.5]
    assert f1({(link.source, link.target) for link in links}, gold) >= f1(pairs_of(run), gold) - 0.03 > 0.9


def test_a_run_brings_its_field_pairs_and_its_prior(run, source, index):
    reasons = best(autoalign.Index(run), source[0]).reasons
    assert reasons["field dob ~ born"] > 1
    few_have_partners = autoalign.align(source[27:], TARGET, encoder="none")
    assert best(autoalign.Index(few_have_partners), source[0]).reasons["prior"] < reasons["prior"] - 1
    assert "field dob ~ born" not in best(index, source[0]).reasons
    assert best(autoalign.Index(run), ONE).reasons["field born"] > 1


@pytest.mark.parametrize("is_a_run", [False, True])
def test_a_stranger_is_no_match_among_few_entities(is_a_run):
    few = TARGET[:10]
    index = autoalign.Index(autoalign.align(few, few[::-1], encoder="none") if is_a_run else few)
    assert best(index, ONE["name"][1:]).confidence > 0.5
    links = [link for person in people(20, seed=4) for link in index.lookup(person["name"], 1)]
    assert len(links) > 5
    assert max(link.confidence for link in links) < 0.9


def test_one_shared_name_makes_no_match_of_a_stranger():
    rng = random.Random(0)
    given = [word(rng) for _ in range(300)]
    index = autoalign.Index([{"name": f"{name} {word(rng)}"} for name in given])
    assert max(best(index, f"{name} {word(rng)}").confidence for name in given[:40]) < 0.95


def test_a_run_brings_its_options():
    run = autoalign.align(TARGET[:20], TARGET, encoder="none", must_agree=["town"], ignore=["born"])
    index = autoalign.Index(run)
    assert "field born" not in best(index, ONE).reasons
    assert ONE["id"] not in {link.target for link in index.lookup(ONE | {"town": "Elsewhere"})}
    assert best(index, ONE["name"]).target == ONE["id"]


def test_duplicates_share_a_confidence_unless_the_run_found_them_common():
    twice = TARGET[:60] + [person | {"id": person["id"] + "'"} for person in TARGET[:30]]
    assert [link.confidence for link in autoalign.Index(twice).lookup(ONE, 2)] == pytest.approx([0.5, 0.5], abs=0.01)
    clustered = autoalign.Index(autoalign.cluster(twice, encoder="none"))
    assert all(link.confidence > 0.9 for link in clustered.lookup(ONE, 2))


@pytest.mark.parametrize(
    ("folder", "name", "found"),
    [("run-1", "Akira Kurosawa", MOVIE + "p5"), ("run-1-tables", "Ingrid Solheim", "001")],
)
def test_a_released_run_opens(folder, name, found):
    link = best(autoalign.Index(ROOT / "tests" / "stored" / folder), name)
    assert (link.target, link.confidence > 0.9) == (found, True)


def test_a_key_means_what_it_does_in_the_target():
    rows = [{"key": person["id"], "Holder": person["name"], "Town": person["town"]} for person in TARGET]
    index = autoalign.Index(rows, id_column=["key"])
    link = best(index, {"town": ONE["town"], "key": "mine", "holder": ONE["name"]})
    assert (link.source, link.target) == ("mine", ONE["id"])
    assert link.reasons.keys() >= {"short-names", "field town"}
    assert "short-names" not in best(index, {"Town": ONE["town"]}).reasons


def test_values_may_be_of_any_type(index):
    plain = best(index, {"name": ONE["name"], "born": ONE["born"]})
    typed = {"name": [ONE["name"]], "born": date.fromisoformat(ONE["born"]), "town": float("nan"), "x": {"y": "N/A"}}
    assert best(index, typed).reasons == plain.reasons


def test_a_neighbour_is_a_value():
    towns = "".join(
        f'b:{code} rdfs:label "{state}" . b:in{code} rdfs:label "Salem" ; b:state b:{code} ;'
        f' b:address [ b:zip "{code}-{len(state)}7" ] .'
        for code, state in STATES.items()
    )
    index = autoalign.Index(turtle(towns))
    assert best(index, {"name": "Salem", "state": "Oregon"}).target == B + "inOR"
    assert best(index, "Salem, Texas").target == B + "inTX"
    assert best(index, {"name": "Salem", "zip": "OH-47"}).target == B + "inOH"


def test_a_place_finds_what_no_word_does():
    rows = [person | {"lat": 10 + number / 7, "lon": 20 + number / 9} for number, person in enumerate(TARGET)]
    assert best(autoalign.Index(rows), {"latitude": 18.99999, "longitude": 26.99999}).target == "t63"


def test_coordinates_under_any_name_are_a_place_in_a_run_and_in_its_index():
    rng = random.Random(0)
    points = [(round(rng.uniform(40, 50), 4), round(rng.uniform(100, 120), 4)) for _ in TARGET]
    target = [person | {"lat": lat, "lon": lon} for person, (lat, lon) in zip(TARGET, points, strict=True)]
    source = [
        {"id": f"s{n}", "name": person["name"], "f1": round(lon + 0.003, 4), "f2": round(lat - 0.002, 4)}
        for n, (person, (lat, lon)) in enumerate(zip(TARGET[:80], points, strict=False))
    ]
    run = autoalign.align(source, target, encoder="none")
    assert [weights.name for weights in run.match_weights] == ["field place"]
    assert best(autoalign.Index(run), {"f1": points[200][1], "f2": points[200][0]}).target == "t200"


def test_a_target_needs_no_names():
    rows = [{"id": person["id"], "born": person["born"], "size": number} for number, person in enumerate(TARGET)]
    index = autoalign.Index(rows)
    assert best(index, {"born": ONE["born"], "size": 7}).target == best(index, ONE["born"]).target == ONE["id"]


def test_an_acronym_finds_its_name():
    rows = [*TARGET, {"id": "long", "name": "World Health Organization"}]
    assert best(autoalign.Index(rows), "WHO").target == "long"


def test_signs_part_look_alikes():
    rows = [*TARGET[:40], {"id": "sharp", "name": "Visual C#"}]
    link = best(autoalign.Index(rows), "Visual C++")
    assert (link.target, link.confidence < 0.5) == ("sharp", True)


def test_options_narrow_the_target_and_the_evidence():
    graph = turtle('b:city a b:City ; rdfs:label "Paris" . b:prince a b:Person ; rdfs:label "Paris" .')
    (link,) = autoalign.Index(graph, target_types=["City"], without=["lexicon"]).lookup("Paris")
    assert link.target == B + "city"
    assert "lexicon" not in link.reasons
    synonyms = write("synonyms.csv", f"Zork,{ONE['name'].split()[0]}\n")
    link = best(autoalign.Index(TARGET, synonyms=synonyms), "Zork " + ONE["name"].split()[1])
    assert (link.target, link.confidence > 0.9) == (ONE["id"], True)


@pytest.mark.parametrize("record", ["", "???", {}, {"name": None}, {"id": "t7"}])
def test_an_empty_record_finds_nothing(index, record):
    assert index.lookup(record) == []


VALUES = st.none() | st.text(max_size=20) | st.floats() | st.dates() | st.sampled_from([*ONE.values(), "1984", "a; b"])


@given(st.dictionaries(st.sampled_from([*ONE, "Guest", "dob", "lat", ""]), VALUES | st.lists(VALUES, max_size=3)))
def test_any_record_gets_probabilities(index_of_run, record):
    assert all(0 <= link.confidence < 1 for link in index_of_run.lookup(record))


@pytest.fixture(scope="module")
def index_of_run(run):
    return autoalign.Index(run)


def test_what_would_have_no_effect_or_meaning_is_refused(index, run):
    for attempt, words in [
        (lambda: autoalign.Index(TARGET, top_k=3), "--top-k has no effect"),
        (lambda: autoalign.Index(run, name=["town"]), "--name has no effect"),
        (lambda: autoalign.Index(TARGET, must_agree=["size"]), "no such column"),
        (lambda: autoalign.Index(7), "must be one path"),
        (lambda: index.lookup([ONE]), "a dict or a name"),
        (lambda: index.lookup(ONE, 0), "limit"),
    ]:
        with pytest.raises(autoalign.AutoAlignError, match=words):
            attempt()
