"""The review page, in Chromium."""

import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy.stats import binomtest

import autoalign
from autoalign.core.match_weights import MatchWeights
from autoalign.core.vocabulary import RDFS
from autoalign.evidence.names.spelling import WholeNames
from autoalign.io.links.reading import read_links
from autoalign.review.commands import shareable
from graphs import EXAMPLES, FILM, FILMS, MOVIE, MOVIES, A, B, align, pairs_in, pairs_of, write
from records import align_rows, mistyped, people
from reviewing import invented, serving, table, towns

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium; .ci/run installs it")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def context(browser):
    context, errors = browser.new_context(), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert not errors


@pytest.fixture
def show(context):
    """Opens the report of a run in a new tab, and afterwards checks that it logged and asked for nothing."""
    faults = []
    context.set_offline(True)
    context.on("console", lambda message: faults.append(message.text))
    context.on("request", lambda request: re.match("data:|file:.*/report.html", request.url) or faults.append(request))

    def open_page(result=None):
        if result:
            autoalign.write_report(result, "report.html")
        return visit(context.new_page(), Path("report.html").absolute().as_uri())

    yield open_page
    assert not faults


def visit(page, url):
    page.goto(url)
    expect(page.locator("#total")).not_to_be_empty()
    return page


def press(page, keys):
    for key in keys:
        expect(page.locator("#facts .id")).to_have_count(2)
        expect(page.locator("#facts h3")).to_have_text(page.locator("[aria-selected=true] bdi").all_inner_texts())
        page.keyboard.press(key)


def download(page, name="decisions"):
    with page.expect_download() as pending:
        page.get_by_role("button", name=f"Download {name}").click()
    assert pending.value.suggested_filename == f"{name}.tsv"
    pending.value.save_as(f"{name}.tsv")
    return read_links(f"{name}.tsv")


def try_partner(page, name):
    expect(page.locator(".partner").first).to_be_visible()
    page.keyboard.press("p")
    expect(page.locator("#heading")).to_contain_text("Not a link")
    expect(page.locator("#facts h3").last).to_have_text(name)


def assert_export_is_the_download(cli, page):
    download(page)
    shutil.copy("decisions.tsv", "run")
    cli("export", "run", "-o", "exported.tsv", "--threshold", page.locator("#threshold-value").inner_text())
    assert set(map(frozenset, download(page, "links").links)) == set(map(frozenset, pairs_in("exported.tsv")))


def view(page, name):
    return page.locator(f"#views [name={name}]")


def test_decisions_and_place_outlast_the_page_and_two_tabs_add_up(show, example):
    first = show(towns(example))
    press(first, "ra")
    download(first)
    second = show()
    expect(second.locator("#position")).to_have_value("3")
    press(second, "a")
    press(first, "jr")
    expect(view(second, "undecided")).to_have_text("Undecided 0")
    first.close()
    second.close()
    page = show()
    decided = download(page)
    assert sorted(decided.links) == [("001", "001"), ("004", "004")]
    assert sorted(decided.rejected) == [("000", "000"), ("002", "002")]


def test_unsaved_decisions_are_offered_only_for_the_same_entities_and_can_be_declined(show, example):
    def run(*names):
        return invented(example, table(*names), table(*names), [(0, 0, 0.6, True), (1, 1, 0.9, True)])

    press(show(run("Ash", "Elm")), "r")
    unrelated = show(run("Oslo", "Rome"))
    expect(unrelated.locator("#alerts")).to_be_empty()
    expect(view(unrelated, "rejected")).to_have_text("Rejected 0")

    grown = show(run("Ash", "Elm", "Oak"))
    grown.get_by_role("button", name="Add them to this review").click()
    expect(view(grown, "rejected")).to_have_text("Rejected 1")
    expect(grown.locator("#alerts")).to_be_empty()

    grown = show(run("Ash", "Elm", "Yew"))
    expect(grown.locator("#alerts")).to_contain_text("Ash – Ash rejected")
    grown.get_by_role("button", name="No, thanks").click()
    expect(grown.locator("#alerts")).to_be_empty()
    expect(show().locator("#alerts")).to_be_empty()
    assert not download(grown).rejected


def test_a_rerun_shows_its_decisions_and_they_can_be_taken_back(cli, show, example):
    page = show(example)
    press(page, "ar")
    download(page)
    write("decisions.tsv", Path("decisions.tsv").read_text() + f"{FILM}Gone\t{MOVIE}m05\taccept\n")
    first = read_links("decisions.tsv")
    cli("align", FILMS, MOVIES, "--known", "decisions.tsv", "--save", "run", "--encoder", "none")
    cli("export", "run", "-o", "links.tsv", "--report", "report.html")
    assert first.links[0] in pairs_in("links.tsv")
    assert first.rejected[0] not in pairs_in("links.tsv")

    page.evaluate("localStorage.clear()")
    page = show()
    expect(page.locator("#alerts")).to_contain_text("1 decision about entities that have left")
    assert sorted(download(page).links) == sorted(first.links)
    view(page, "rejected").click()
    press(page, "x")
    second = download(show())
    assert (sorted(second.links), second.rejected) == (sorted(first.links), [])


@pytest.mark.parametrize("cardinality", ["auto", "one-to-one", "many-to-one", "many-to-many"])
def test_another_partner_can_be_chosen_and_the_links_follow(cli, show, example, cardinality):
    autoalign.save(towns(example, cardinality), "run")
    page = show(autoalign.load("run"))
    page.locator(".partner", has_text="Linked to Berne").click()
    expect(page.locator("#facts td.agrees", has_text="Bern")).to_have_count(2)
    page.keyboard.press("a")

    page.locator("#search").fill("oslo")
    expect(page.locator("#facts")).to_contain_text("It has no link: no candidate")
    page.get_by_label("Search for a partner").fill("christ")
    page.locator(".partner").click()
    page.locator("#accept").click()

    wanted = {("000", "001"), ("003", "003"), ("002", "002"), ("004", "004")}
    wanted |= {"many-to-one": {("001", "001")}, "many-to-many": {("001", "001"), ("000", "000")}}.get(
        cardinality, set()
    )
    assert set(download(page, "links").links) == wanted
    page.locator("#threshold").fill("0.95")
    expect(page.locator("#link-count")).to_have_text("3")
    download(page, "links")
    download(page)
    shutil.copy("decisions.tsv", "run")
    cli("export", "run", "-o", "all.tsv")
    cli("export", "run", "-o", "sure.tsv", "--threshold", "0.95")
    assert pairs_in("all.tsv") == wanted
    assert Path("sure.tsv").read_text() == Path("links.tsv").read_text()


def test_one_gesture_is_one_decision_and_undo_acts_in_sight(show, example):
    page = show(towns(example))
    page.locator("#accept").dblclick()
    expect(view(page, "accepted")).to_have_text("Accepted 1")
    for _ in range(3):
        page.keyboard.down("r")
    page.keyboard.up("r")
    expect(view(page, "rejected")).to_have_text("Rejected 1")

    page.locator("#search").fill("rome")
    expect(page.get_by_role("option", selected=True)).to_have_text("0.990RomeRome")
    page.locator("#search").fill("")
    expect(page.locator("#position")).to_have_value("3")
    page.locator("#threshold").fill("0.9")
    view(page, "unlinked").click()
    page.keyboard.press("u")
    expect(page.get_by_role("option", selected=True)).to_have_text("0.700BerneBern")
    expect(view(page, "rejected")).to_have_text("Rejected 0")
    expect(page.locator("#threshold-value")).to_have_text("0.9")
    assert sorted(download(page, "links").links) == [("000", "000"), ("002", "002")]


def test_an_undone_partner_leaves_no_row(show, example):
    page = show(towns(example))
    try_partner(page, "Bern")
    page.keyboard.press("a")
    expect(view(page, "all")).to_have_text("All 5")
    page.keyboard.press("u")
    expect(page.locator("#list [role=option]")).to_have_count(4)


@pytest.mark.parametrize("has_duplicates", [False, True])
@pytest.mark.parametrize(("key", "kept"), [("a", set()), ("+", {("000", "000")})])
def test_another_partner_replaces_the_link_at_hand_unless_it_is_added(cli, show, example, has_duplicates, key, kept):
    rows = [(0, 0, 0.6, True), (0, 1, 0.3, False), (1, 2, 0.9, True), (1, 3, 0.8, has_duplicates)]
    autoalign.save(invented(example, table("Ash", "Elm"), table("Asp", "Ash tree", "Elm", "Elm"), rows), "run")
    page = show(autoalign.load("run"))
    try_partner(page, "Ash tree")
    expect(page.locator("#facts")).to_contain_text("Accepting this replaces Ash – Asp")
    page.keyboard.press(key)
    assert {link for link in download(page, "links").links if link[0] == "000"} == {("000", "001")} | kept
    assert_export_is_the_download(cli, page)


def test_unlinked_entities_have_their_reason_and_ties_a_view(show, example):
    rows = [(0, 0, 0.9, True), (1, 1, 0.45, False), (1, 2, 0.45, False), (2, 3, 0.2, True)]
    page = show(invented(example, table("Ash", "Elm", "Oak", "Yew"), table("Ash", "Elm A", "Elm B", "Oaf"), rows))
    view(page, "unlinked").click()
    for row in ("Elmno link: tie", "Oakno link: below threshold", "Yewno link: no candidate"):
        expect(page.locator("#list")).to_contain_text(row)
    view(page, "tied").click()
    expect(page.locator("#list [role=option]")).to_have_text(["Elmno link: tie"])
    expect(page.locator("#facts")).to_contain_text("cannot tell its best candidates apart")


def test_paired_fields_are_listed_with_their_match_weights(show, example):
    expect(show(towns(example)).locator("#fields")).to_have_text("born ~ birth date")
    weights = [MatchWeights("field born ~ birth date", ("differs", "same"), (-2.0, 4.0))]
    page = show(replace(towns(example), match_weights=weights))
    expect(page.locator("#fields tr")).to_have_text(["differs−2.0", "same+4.0"])
    against, in_favour = (bar.bounding_box() for bar in page.locator("#fields .bar div").all())
    assert in_favour["width"] == pytest.approx(2 * against["width"], abs=1)
    assert in_favour["x"] == pytest.approx(against["x"] + against["width"], abs=1)


def test_a_run_on_two_tables_shows_the_chart_of_its_match_weights(show):
    result = align_rows(people(60), mistyped(people(60), 0.2))
    page = show(result)
    expect(page.locator("#fields")).to_contain_text("born")
    expect(page.locator("#fields .bar div")).to_have_count(sum(len(one.levels) for one in result.match_weights))


def test_a_decided_pair_keeps_its_reasons(cli, show, example):
    autoalign.save(towns(example), "run")
    write("run/decisions.tsv", "source\ttarget\tdecision\n000\t000\treject\n001\t001\taccept\n")
    cli("export", "run", "--report", "report.html")
    page = show()
    for name in ("accepted", "rejected"):
        view(page, name).click()
        expect(page.locator("#heading")).to_have_text(name.title())
        expect(page.locator("#facts .evidence")).to_contain_text("names +1.0")
    assert "accepted by you\n  log-odds: names +1.0" in cli("explain", "run", "001").out


@pytest.mark.parametrize(("width", "height"), [(700, 700), (1280, 700), (700, 560)])
def test_a_small_window_is_worked_by_keyboard(show, example, width, height):
    facts = " ; ".join(f'a:extraordinarily{word} "{word}"' for word in ("a", "b", "c", *map(str, range(40))))
    name = "The Quite Long Name of a Town"
    source, target = f'a:x rdfs:label "{name}" ; {facts} .', f'b:x rdfs:label "{name}" ; {facts} .'
    page = show(align(source, target, known=[(f"{A}x", f"{B}x")]))
    page.set_viewport_size({"width": width, "height": height})
    for part in ("#accept", "#reject", "#facts tr", "#commands", "[aria-selected=true] bdi"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.9)
    assert page.locator("[aria-selected=true] bdi").first.evaluate(
        "name => name.parentElement.scrollHeight <= name.parentElement.clientHeight"
    )
    assert page.locator(".entity td:nth-child(2)", has_text="extraordinarilya").first.evaluate(
        "cell => { const text = new Range(); text.selectNodeContents(cell); return text.getClientRects().length }"
    ) == 1  # fmt: skip
    page.keyboard.press("PageDown")
    assert page.locator("#facts").evaluate("facts => facts.scrollTop") > 0

    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.press("r")
    expect(view(page, "rejected")).to_have_text("Rejected 0")
    expect(page.locator("#reject")).to_be_in_viewport()


def test_escape_leaves_the_search_and_the_first_partner_is_one_key_away(show, example):
    page = show(towns(example))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".partner").first).to_be_focused()
    page.keyboard.type("/oslo")
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_have_value("")
    press(page, "r")
    assert download(page).rejected == [("000", "000")]


def test_the_first_screen_gives_the_command_to_run_again(cli, show):
    customers, members = (shutil.copy(EXAMPLES / f"{name}.csv", f"my {name}.csv") for name in ("customers", "members"))
    known = write("old.tsv", "001\t004\n").absolute()
    cli(
        "align", Path(customers).absolute(), members, f"--known={known}", "--report", "report.html", "--encoder", "none"
    )
    expect(show().locator("#commands")).to_have_text(
        "The most doubtful come first. To run again with your downloaded decisions, from the same folder: autoalign "
        "align 'my customers.csv' 'my members.csv' --report report.html --encoder none --known decisions.tsv"
    )


def test_a_report_never_shows_the_address_of_a_server():
    assert shareable(["align", "--base-url=https://key@host", "--base-url", "https://key@host"]).count("URL") == 2


def test_the_page_shows_the_run_and_marks_facts_as_explain_does(show, example):
    page = show(example)
    expect(page.locator("#inputs")).to_have_text("examples/films.ttl, examples/movies.ttl")
    expect(page.locator("#link-count")).to_have_text(str(len(example.links)))
    expect(page.locator("#types")).to_contain_text("filmmaker")
    expect(page.locator("#predicates")).to_contain_text("directorinverse ofdirected")
    page.keyboard.type("/" + f"{FILM}Solaris".upper())
    for told in autoalign.explain(example, f"{FILM}Solaris").split("\n\n")[1:3]:
        if told.startswith("Runner-up"):
            page.locator(".partner").first.click()
        expect(page.locator("#facts .id").last).to_have_text(re.search("<(.*)>", told)[1])
        for verdict, lines in zip(("agrees", "differs"), told.split("  against:"), strict=True):
            shown = page.locator(f"#facts td.{verdict} > div").all_text_contents()
            assert Counter(shown) == Counter(re.findall(r"^    \w+  .*?: (.*)", lines, re.MULTILINE))
    assert "2002" in shown


def test_a_number_agrees_with_a_rounder_form_of_it(show):
    side = '{}:x rdfs:label "Berlin" ; a:long {} ; a:lat {} .'
    result = align(side.format("a", 13.467367, 52.51), side.format("b", 13.4674, 52.5234), known=[(f"{A}x", f"{B}x")])
    agreeing, differing = autoalign.explain(result, f"{A}x").split("\n\n")[1].split("  against:")
    assert (agreeing.count("13.467"), differing.count("52.5")) == (2, 2)
    page = show(result)
    expect(page.locator("#facts td.agrees", has_text="13.467")).to_have_count(2)
    expect(page.locator("#facts td.differs", has_text="52.5")).to_have_count(2)


def test_the_spot_check_counts_only_its_own_draw(show, example, monkeypatch):
    monkeypatch.setattr("autoalign.review.report.MOST_DETAILED", 100)
    side, sure = [f"Name {row}" for row in range(300)], np.linspace(0.5, 0.99, 300).round(4)
    page = show(
        invented(example, table(*side, "Last"), table(*side), [(row, row, sure[row], True) for row in range(300)])
    )
    press(page, "r" * 20)
    page.locator("#search").fill("last")
    expect(page.locator("#facts")).to_contain_text("autoalign review DIR")

    view(page, "sample").click()
    page.locator("#sample-size").select_option("20")
    drawn = [float(text[:5]) for text in page.locator("#list [role=option]").all_text_contents()]
    doubtful = sum(confidence < sure[19] for confidence in drawn)
    assert 0 < doubtful < 6
    assert max(drawn) > 0.9
    expect(page.locator("#measured")).not_to_contain_text("Measured")
    expect(page.locator("#facts details")).to_contain_text(WholeNames.description)
    press(page, "a" * (20 - doubtful))
    low, high = binomtest(20 - doubtful, 20).proportion_ci()
    expect(page.locator("#measured")).to_have_text(
        f"Measured precision {100 - 5 * doubtful}.0% (95% interval {np.floor(1000 * low) / 10}% to "
        f"{np.ceil(1000 * high) / 10}%): {20 - doubtful} of 20 right. Our estimate: 74.5%."
    )


def test_within_one_graph_a_pair_is_the_same_either_way(show, example):
    people = table("Ann", "Anne", "Anna")
    page = show(invented(example, people, people, [(1, 0, 0.6, True), (1, 2, 0.9, True), (2, 0, 0.4, False)]))
    view(page, "all").click()
    page.locator(".partner", has_text="0.400").click()
    expect(page.locator("#heading")).to_contain_text("0.400")
    page.keyboard.press("a")
    assert sorted(download(page, "links").links) == [("000", "001"), ("000", "002"), ("001", "002")]
    expect(view(page, "unlinked")).to_have_text("Unlinked 0")


def test_markup_stays_text(show):
    labels = ["</script><script>console.log(1)</script>", "<img src=x onerror=console.log(2)>", "<!-- $data \\u001B"]
    for side in "ab":
        iris = [f"javascript:console.log('{side}')", f"=cmd|{side}", f'http://{side}.example/"<b']
        rows = (f'<{iri}> <{RDFS}label> "{label}" .\n' for iri, label in zip(iris, labels, strict=True))
        write(f"{side}.nt", "".join(rows))
    result = autoalign.align("a.nt", "b.nt", encoder="none")
    page = show(result)
    for label in labels:
        expect(page.locator("#list")).to_contain_text(label.replace("1B", "1b"))
        press(page, "a")
    assert page.locator("a, img, b").count() == 0
    assert set(download(page).links) == pairs_of(result)
    assert "\n'=cmd|a\t'=cmd|b\t" in Path("decisions.tsv").read_text()


def test_a_run_with_no_links_says_why(show):
    page = show(align('a:x rdfs:label "Oslo" .', 'b:x rdfs:label "Quinine" .'))
    expect(page.locator("#alerts")).to_contain_text("nothing in common")
    view(page, "unlinked").click()
    expect(page.locator("#facts .id")).to_have_text(f"{A}x")


def test_the_server_writes_each_decision_even_after_a_stop(context, example):
    autoalign.save(towns(example), "run")
    write("run/decisions.tsv", "source\ttarget\tdecision\ngone\t000\taccept\n")
    with serving() as server:
        page = visit(context.new_page(), server.url)
        expect(page.locator("#alerts")).to_contain_text("1 decision about entities that have left")
        press(page, "r")
        expect(page.locator("#saved")).to_have_text("All decisions are on disk")
        assert read_links("run/decisions.tsv").rejected == [("000", "000")]
    press(page, "a")
    expect(page.locator("#alerts")).to_contain_text("Not on disk: 1 decision")
    with serving(port=server.server_port) as server:
        page = visit(context.new_page(), server.url)
        expect(page.locator("#saved")).to_have_text("All decisions are on disk")
    assert read_links("run/decisions.tsv").links == [("gone", "000"), ("001", "001")]
