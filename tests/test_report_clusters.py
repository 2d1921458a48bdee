"""Clusters in the review page, in Chromium."""

import random
from itertools import combinations

import pytest
from playwright.sync_api import expect

import autoalign
import test_report
from graphs import EXAMPLES, write
from reviewing import invented_clusters, serving, table
from test_report import assert_export_is_the_download, download, press, view, visit

pytestmark = test_report.pytestmark
browser, context, show = test_report.browser, test_report.context, test_report.show


@pytest.fixture
def page(show, example):
    """Two Anns and two Annas form one cluster, by two weak links. The Bos form another, and Bob is alone."""
    people = table("Bo", "Bo Chan", "Ann", "Ann Lee", "Anna", "Anna Lee", "Bob")
    rows = [(0, 1, 0.95), (2, 3, 0.9), (4, 5, 0.9), (3, 5, 0.6), (2, 4, 0.55)]
    autoalign.save(invented_clusters(example, people, [*((*row, True) for row in rows), (0, 6, 0.3, False)]), "run")
    return show(autoalign.load("run"))


def press_at(page, heading, key):
    expect(page.locator("#heading")).to_contain_text(heading)
    page.keyboard.press(key)


def expect_clusters(page, *rows):
    expect(page.locator("#list [role=option] > div > div:first-child")).to_have_text(list(rows))


def test_a_cluster_is_one_table_of_members_fields_and_inputs(show):
    known = [("customers.csv#005", "members.csv#001")]
    page = show(autoalign.cluster(EXAMPLES / "customers.csv", EXAMPLES / "members.csv", known=known, encoder="none"))
    page.locator("#search").fill("customers.csv#005")
    expect(page.locator(".members strong")).to_have_text(["Peter Novak", "Peter Novak"])
    header, *rows = (row.locator("th, td").all_inner_texts() for row in page.locator(".members tr").all())
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert columns["city ~ town"] == ("Graz", "Graz")
    assert columns["input"] == ("customers.csv", "members.csv")


def test_the_most_doubtful_cluster_comes_first_and_splits_at_its_weakest_link(cli, page):
    expect_clusters(page, "Ann; Ann Lee; Anna; Anna Lee", "Bo; Bo Chan")
    press_at(page, "Cluster of 4 · weakest link 0.600", "r")
    expect(page.locator(".notice")).to_have_text("Splitting gives 2 clusters: Ann and 1 more; Anna and 1 more.")
    expect(view(page, "rejected")).to_have_text("Rejected 0")
    page.keyboard.press("r")
    expect_clusters(page, "Ann; Ann Lee", "Anna; Anna Lee", "Bo; Bo Chan")
    assert_export_is_the_download(cli, page)
    page.keyboard.press("u")
    expect_clusters(page, "Ann; Ann Lee; Anna; Anna Lee", "Bo; Bo Chan")


def test_the_members_to_split_off_come_into_view(show, example):
    rows = [(at, at + 1, 0.6 if at == 38 else 0.9, True) for at in range(39)]
    page = show(invented_clusters(example, table(*(f"Ann {at}" for at in range(40))), rows))
    press_at(page, "Cluster of 40", "r")
    for part in (".members .marked", ".notice"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_a_member_is_removed(cli, page, by_keyboard):
    if by_keyboard:
        press_at(page, "Cluster of 4", "3")
        expect(page.locator("#reject")).to_have_text("Split off 1")
        page.keyboard.press("r")
    else:
        page.get_by_role("button", name="Remove").nth(2).click()
    expect_clusters(page, "Ann; Ann Lee; Anna Lee", "Bo; Bo Chan")
    assert sorted(download(page).rejected) == [("002", "004"), ("003", "004"), ("004", "005")]
    assert_export_is_the_download(cli, page)


def test_a_join_shows_first_what_will_merge(cli, page):
    press_at(page, "Cluster of 4", "a")
    expect(page.locator(".partner")).to_contain_text("Bob")
    press_at(page, "Cluster of 2", "p")
    press_at(page, "Join to a cluster of 3", "a")
    expect_clusters(page, "Ann; Ann Lee; Anna; Anna Lee", "Bo; Bob; Bo Chan")
    expect(page.locator("#heading")).to_contain_text("Cluster of 3")

    page.get_by_label("Search for a partner").fill("lee")
    page.locator(".partner", has_text="In a cluster of 4").click()
    expect(page.locator(".notice")).to_have_text("Joining adds 4 members, marked +.")
    added = page.locator(".members tr:has(.marked) strong").all_inner_texts()
    assert sorted(added) == ["Ann", "Ann Lee", "Anna", "Anna Lee"]
    expect(view(page, "clusters")).to_have_text("Clusters 2")
    page.get_by_role("button", name="Join").click()
    expect(page.locator("#heading")).to_contain_text("Cluster of 7")
    assert_export_is_the_download(cli, page)


def test_a_join_names_the_rejections_that_it_takes_back(page):
    page.get_by_role("button", name="Remove").nth(2).click()
    page.locator(".partner", has_text="You rejected this").click()
    expect(page.locator(".notice")).to_have_text("Joining adds 1 member, marked +. It takes back 3 rejections.")
    page.keyboard.press("a")
    expect(page.locator("#heading")).to_contain_text("Cluster of 4")
    expect(view(page, "rejected")).to_have_text("Rejected 0")


def test_a_rejection_between_accepted_links_is_a_clash_at_once(show, example):
    rows = [(0, 1, 0.6, True), (1, 2, 0.7, True), (0, 2, 0.8, True)]
    page = show(invented_clusters(example, table("Ann", "Anne", "Anna"), rows))
    view(page, "all").click()
    press(page, "aar")
    choices = page.locator("#question button")
    expect(choices).to_have_text(["Anne – Anna accepted", "Ann – Anne accepted", "Cancel"])
    expect(view(page, "rejected")).to_have_text("Rejected 0")
    choices.first.click()
    decided = download(page)
    assert (decided.links, decided.rejected) == ([("000", "001")], [("000", "002")])
    assert download(page, "links").links == [("000", "001")]


@pytest.mark.parametrize("seed", range(3))
def test_the_page_and_export_cut_clusters_alike(cli, context, example, seed):
    chance = random.Random(seed)
    pairs = chance.sample(list(combinations(range(30), 2)), 70)
    rows = [(*pair, chance.choice([0.4, 0.6, 0.7, 0.9]), True) for pair in pairs[:60]]
    autoalign.save(invented_clusters(example, table(*map(str, range(30))), rows), "run")
    decided = [(*pair, "reject") for pair in pairs[55:]] + [(*pairs[0], "accept")]
    write("run/decisions.tsv", "source\ttarget\tdecision\n" + "".join(f"{a:03}\t{b:03}\t{d}\n" for a, b, d in decided))
    with serving() as server:
        page = visit(context.new_page(), server.url)
        for threshold in ("0.3", "0.65"):
            page.locator("#threshold").fill(threshold)
            assert_export_is_the_download(cli, page)
