from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

import test_report
from autoalign.core.judgement import Judgement

pytestmark = test_report.pytestmark
browser, context, show = test_report.browser, test_report.context, test_report.show


def test_the_page_shows_a_verdict_as_the_models_and_not_as_a_decision(show, example):
    pairs = example.candidates.pairs
    page = show(replace(example, judgement=Judgement("<b>m</b>", pairs, -np.ones(len(pairs)))))
    expect(page.locator("#facts")).to_contain_text("The model <b>m</b> says that these are not the same.")
    expect(test_report.view(page, "rejected")).to_have_text("Rejected 0")


def test_the_page_asks_the_runs_questions_and_counts_what_the_answers_change(show, example):
    questions, links = example.questions(), {(link.source, link.target) for link in example.links}
    page = show(replace(example, notes=["Types: by name.", "Answers: 9 refitted the model."]))
    test_report.view(page, "questions").click()
    expect(page.locator("#refitted")).to_have_text("Answers: 9 refitted the model.")
    test_report.press(page, "aaa")
    first = questions.select("source", "target").rows()[:3]
    added = len(set(first) - links)
    assert added
    expect(page.locator("#answered")).to_contain_text(f"3 of {len(questions)} answered: {added} link")
    assert set(test_report.download(page).links) == set(first)
