"""No decision is reversed unseen: two people on one served run, and a report whose run was given an older file."""

import shutil

import pytest
from playwright.sync_api import expect

import autoalign
import test_report
from autoalign.io.links.reading import read_links
from graphs import write
from reviewing import invented_clusters, serving, table, towns
from test_report import download, press, try_partner, view, visit

pytestmark = test_report.pytestmark
browser, context, show = test_report.browser, test_report.context, test_report.show

BERN, BERNE = ("000", "000"), ("001", "001")


@pytest.fixture
def people(browser, example):
    """Two browsers that share no storage."""
    autoalign.save(towns(example), "run")
    contexts, errors = [browser.new_context(), browser.new_context()], []
    for context in contexts:
        context.on("weberror", lambda error: errors.append(error.error))
    yield [context.new_page() for context in contexts]
    for context in contexts:
        context.close()
    assert not errors


def on_disk(*pages):
    for page in pages:
        expect(page.locator("#saved")).to_have_text("All decisions are on disk")
    listing = read_links("run/decisions.tsv")
    return sorted(listing.links), sorted(listing.rejected)


def choose(page, name):
    page.get_by_role("button", name=name).click()


def test_each_sees_the_others_work_and_is_asked_before_overwriting_it(people):
    with serving() as server:
        ann, bo = (visit(page, server.url) for page in people)
        view(bo, "undecided").click()
        press(ann, "r")
        expect(bo.locator("#heading")).to_contain_text("Rejected on another page")
        press(bo, "a")
        expect(bo.locator("#question")).to_contain_text("Bern – Berlin rejected")
        bo.keyboard.press("Escape")
        assert on_disk(ann, bo) == ([], [BERN])

        press(bo, "a")
        choose(bo, "Overwrite")
        expect(view(ann, "accepted")).to_have_text("Accepted 1")
        ann.keyboard.press("u")
        expect(ann.locator("#question")).to_contain_text("Bern – Berlin accepted")
        choose(ann, "Cancel")
        assert on_disk(ann, bo) == ([BERN], [])


@pytest.mark.parametrize(("answer", "decided"), [("Keep mine", ([BERN, BERNE], [])), ("Drop mine", ([BERNE], [BERN]))])
def test_a_decision_made_while_the_server_was_down_waits_if_a_newer_one_differs(people, answer, decided):
    ann, bo = people
    with serving() as server:
        visit(ann, server.url)
        press(ann, "e")
        press(ann, "j")
        press(ann, "k")
    press(ann, "aa")
    expect(ann.locator("#alerts")).to_contain_text("Not on disk: 2 decisions")
    with serving(port=server.server_port) as server:
        press(visit(bo, server.url), "r")
        assert on_disk(bo) == ([], [BERN])
        visit(ann, server.url)
        expect(ann.locator("#alerts")).to_contain_text("Bern – Berlin accepted here, rejected there")
        assert on_disk(bo) == ([BERNE], [BERN])
        choose(ann, answer)
        assert on_disk(ann) == decided


def test_two_partners_accepted_at_the_same_moment_are_a_conflict(people):
    with serving() as server:
        ann, bo = (visit(page, server.url) for page in people)
        bo.route("**/version", lambda route: route.abort())
        press(ann, "a")
        assert on_disk(ann) == ([BERN], [])
        try_partner(bo, "Bern")
        bo.keyboard.press("a")
        bo.unroute("**/version")
        expect(bo.locator("#alerts")).to_contain_text("Bern – Bern accepted here, Bern – Berlin accepted there")
        assert on_disk(ann) == ([BERN], [])
        choose(bo, "Keep mine")
        choose(bo, "Overwrite")
        assert on_disk(bo) == ([("000", "001")], [BERN])


def test_two_people_cannot_put_a_rejected_pair_in_one_cluster(people, example):
    rows = [(0, 2, 0.6, True), (0, 1, 0.7, True), (1, 2, 0.8, True)]
    autoalign.save(invented_clusters(example, table("Ann", "Anne", "Anna"), rows), "run")
    with serving() as server:
        ann, bo = (visit(page, server.url) for page in people)
        for page in people:
            view(page, "all").click()
        bo.route("**/version", lambda route: route.abort())
        press(ann, "jaa")
        assert len(on_disk(ann)[0]) == 2
        press(bo, "r")
        bo.unroute("**/version")
        expect(bo.locator("#alerts")).to_contain_text("Ann – Anna rejected here")
        assert not on_disk(ann)[1]


def test_the_server_marks_the_facts_of_any_pair(people):
    with serving() as server:
        page = visit(people[0], server.url)
        page.locator("#search").fill("new rome")
        expect(page.locator("#facts h3").first).to_have_text("New Rome")
        page.get_by_label("Search for a partner").last.fill("rome 002")
        page.locator(".partner").click()
        expect(page.locator("#facts td.agrees", has_text="Rome")).to_have_count(2)


def rerun_with(cli, show, decisions):
    shutil.copy(decisions, "run/decisions.tsv")
    cli("export", "run", "--report", "report.html")
    return show()


@pytest.mark.parametrize("is_downloaded_again", [False, True])
def test_an_older_file_does_not_reverse_a_decision_unseen(cli, show, example, is_downloaded_again):
    autoalign.save(towns(example), "run")
    page = show(towns(example))
    press(page, "a")
    download(page)
    shutil.copy("decisions.tsv", "older.tsv")
    press(page, "kr")
    if is_downloaded_again:
        download(page)
    page = rerun_with(cli, show, "older.tsv")
    expect(page.locator("#alerts")).to_contain_text("Bern – Berlin rejected here, accepted there")
    choose(page, "Keep mine")
    page = show()
    expect(page.locator("#alerts")).to_be_empty()
    assert download(page).rejected == [BERN]


@pytest.mark.parametrize("left", ["", "001\t001\taccept\n"])
def test_a_row_that_was_deleted_from_the_file_does_not_come_back(cli, show, example, left):
    autoalign.save(towns(example), "run")
    page = show(towns(example))
    press(page, "ra" if left else "r")
    download(page)
    page = rerun_with(cli, show, write("edited.tsv", "source\ttarget\tdecision\n" + left))
    expect(page.locator("#alerts")).to_contain_text("1 decision of yours in conflict")
    assert not download(page).rejected
    choose(page, "Drop mine")
    expect(show().locator("#alerts")).to_be_empty()
