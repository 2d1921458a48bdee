"""The report, in a real browser."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import autoalign
from autoalign.core.candidates import Candidates
from autoalign.core.vocabulary import RDFS, STRING
from autoalign.describing.entities import Entities
from autoalign.reading.builder import build_graph
from autoalign.reading.links import read_links
from graphs import FILMS, MOVIES, A, B, align, pairs_in, write

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium; .ci/run installs it")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser):
    """Opens report.html, and afterwards checks that it had no error and asked for nothing."""
    context, faults = browser.new_context(offline=True), []

    def open_page():
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request.url))
        page.goto(Path("report.html").absolute().as_uri())
        return page

    yield open_page
    context.close()
    assert not faults


def download(page):
    with page.expect_download() as pending:
        page.keyboard.press("d")
    assert pending.value.suggested_filename == "decisions.tsv"
    pending.value.save_as("decisions.tsv")
    return read_links("decisions.tsv")


def test_review_download_and_rerun(cli, show, example):
    cli("align", FILMS, MOVIES, "--report", "report.html")
    page = show()
    for key in "ararkju":
        page.keyboard.press(key)
    first = download(page)
    by_doubt = sorted(example.links, key=lambda link: link.confidence)
    assert (len(first.links), first.rejected) == (2, [(by_doubt[1].source, by_doubt[1].target)])
    assert first.links[0] == (by_doubt[0].source, by_doubt[0].target)

    cli("align", FILMS, MOVIES, "--known", "decisions.tsv", "-o", "links.tsv", "--report", "report.html")
    assert set(first.links) <= pairs_in("links.tsv")
    assert first.rejected[0] not in pairs_in("links.tsv")
    page = show()
    page.keyboard.press("a")
    second = download(page)
    assert set(first.links) < set(second.links)
    assert second.rejected == first.rejected


def test_the_page_shows_counts_facts_and_pairs(show, example):
    autoalign.write_report(example, "report.html")
    page = show()
    expect(page.locator("#link-count")).to_have_text("32")
    expect(page.locator("#coverage")).to_contain_text("17 of 19")
    expect(page.locator("#types")).to_contain_text("filmmaker")
    expect(page.locator("#predicates")).to_contain_text("directorinverse ofdirected")
    page.keyboard.type("/SOLARIS")
    expect(page.get_by_role("option")).to_have_count(1)
    expect(page.locator("#detail td.agrees", has_text="1972")).to_have_count(2)
    expect(page.locator("#tally")).to_have_text("0 accepted, 0 rejected")


def test_markup_stays_text(show):
    labels = ["</script><script>console.log(1)</script>", "<img src=x onerror=console.log(2)>", "<!-- $data \\u001B"]
    for side in "ab":
        iris = [f"javascript:console.log('{side}')", f"=cmd|{side}", f'http://{side}.example/"<b']
        rows = (f'<{iri}> <{RDFS}label> "{label}" .\n' for iri, label in zip(iris, labels, strict=True))
        write(f"{side}.nt", "".join(rows))
    result = autoalign.align("a.nt", "b.nt", encoder="none")
    autoalign.write_report(result, "report.html")
    page = show()
    for label in labels:
        expect(page.locator("#list")).to_contain_text(label.replace("1B", "1b"))
        page.keyboard.press("a")
    assert page.locator("a, img, b").count() == 0
    assert set(download(page).links) == {(link.source, link.target) for link in result.links}
    assert "\n'=cmd|a\t'=cmd|b\t" in Path("decisions.tsv").read_text()


def test_a_run_with_no_links_says_why(show):
    autoalign.write_report(align('a:x rdfs:label "Oslo" .', 'b:x rdfs:label "Quinine" .'), "report.html")
    expect(show().locator("#notes")).to_contain_text("nothing in common")


def test_a_large_run_shows_a_page_at_a_time_and_follows_the_slider(show, example):
    nodes, sure = np.arange(100_000), np.linspace(0.5, 0.9999, 100_000).round(4)
    source, target = (
        Entities(build_graph((f"{base}{n}", f"{RDFS}label", f"Name {n}", STRING) for n in nodes)) for base in (A, B)
    )
    candidates = Candidates(autoalign.Pairs(nodes, nodes), sure, sure, nodes >= 0)
    result = replace(
        example, source=source, target=target, eligible=(nodes >= 0,) * 2, candidates=candidates, threshold=0.5
    )
    autoalign.write_report(replace(result, unreported=autoalign.Pairs()), "report.html")
    page = show()
    expect(page.get_by_role("option")).to_have_count(100)
    expect(page.locator("#selection")).to_contain_text("selection")
    expect(page.locator("#link-count")).to_have_text("100,000")
    page.locator("#threshold").fill("0.9")
    expect(page.locator("#link-count")).to_have_text(f"{np.sum(sure >= 0.9):,}")
    expect(page.locator("#precision")).to_have_text(f"{int(1000 * sure[sure >= 0.9].mean()) / 10}%")
    page.locator("#search").fill("name 99998")
    expect(page.get_by_role("option")).to_have_count(1)
