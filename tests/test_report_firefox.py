"""Saving and downloading, in Firefox. Playwright drives only its own build, so this uses Mozilla's driver."""

import shutil
from pathlib import Path

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

import autoalign
from autoalign.io.links.reading import read_links
from reviewing import invented_clusters, serving, table, towns

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox; .ci/run installs it")


@pytest.fixture
def firefox(tmp_path):
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    browser = Marionette(bin=FIREFOX, port=0, headless=True, prefs=downloads, workspace=str(tmp_path))
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def until(firefox, is_so):
    Wait(firefox, timeout=30, interval=0.05).until(lambda _: is_so())


def click(firefox, button, once_shown):
    until(firefox, lambda: once_shown in firefox.find_element(By.ID, "heading").text)
    firefox.find_element(By.ID, button).click()


def download(firefox, name):
    file = Path(f"{name}.tsv")
    firefox.find_element(By.ID, f"download-{name}").click()
    until(firefox, lambda: file.exists() and file.stat().st_size)
    return read_links(file)


def test_decisions_outlast_the_browser_and_are_downloaded_or_written(firefox, example):
    autoalign.write_report(towns(example), "report.html")
    report = Path("report.html").absolute().as_uri()
    firefox.navigate(report)
    click(firefox, "reject", once_shown="0.600")
    firefox.restart(in_app=True)
    firefox.navigate(report)
    click(firefox, "accept", once_shown="0.700")
    decided = download(firefox, "decisions")
    assert (decided.links, decided.rejected) == ([("001", "001")], [("000", "000")])
    assert download(firefox, "links").links == [("001", "001"), ("002", "002"), ("004", "004")]

    autoalign.save(towns(example), "run")
    with serving() as server:
        firefox.navigate(server.url)
        click(firefox, "accept", once_shown="0.600")
        until(firefox, Path("run/decisions.tsv").exists)
    assert read_links("run/decisions.tsv").links == [("000", "000")]


def test_the_arrow_keys_move_the_threshold_by_a_step_and_a_cluster_is_split(firefox, example):
    rows = [(0, 1, 0.9, True), (1, 2, 0.6, True)]
    autoalign.write_report(invented_clusters(example, table("Ann", "Anne", "Anna"), rows), "report.html")
    firefox.navigate(Path("report.html").absolute().as_uri())
    click(firefox, "reject", once_shown="Cluster of 3")
    until(firefox, lambda: firefox.find_element(By.ID, "reject").text == "Split off 1")
    click(firefox, "reject", once_shown="Cluster of 3")
    assert download(firefox, "links").links == [("000", "001")]
    firefox.find_element(By.ID, "threshold").send_keys(Keys.ARROW_RIGHT * 7)
    assert firefox.find_element(By.ID, "threshold-value").text == "0.57"
