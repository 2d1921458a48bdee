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
