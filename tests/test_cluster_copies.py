import numpy as np
import polars as pl
import pytest

from autoalign.clustering.copies import without_relatives
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.io.graphs import read_input
from autoalign.settings import Settings

COPIES = ("Mill Lane Bakery", "Leeds", "4417"), ("Mill Lane Bakkery", "Leeds", "4417")
MOVED = ("Corner Books", "York", "2301"), ("The Corner Books", "York", "9958")
RELATIVES = ("Blue Anchor", "Hull", "7765"), ("Red Lion", "Hull", "7765")
NAMESAKES = ("Star Inn", "Bath", "1203"), ("Star Inn", "Derby", "8846")
MODELS = ("Speaker TZ-430", "Ely", "5150"), ("Speaker TZ-431", "Ely", "5150")
NUMBERS = ("009-", "Ripon", "3122"), ("009-", "Ripon", "6480")


def believed(*links):
    """Which of the links are left, of a run that was sure of them all."""
    rows = [(f"{at:02}", *row) for at, row in enumerate(row for link in links for row in link)]
    side = Entities(read_input(pl.DataFrame(rows, ["id", "name", "town", "phone"], orient="row"), Settings()))
    starts, sure = np.arange(0, len(rows), 2), np.full(len(links), 0.99)
    kept = without_relatives(Candidates(Pairs(starts, starts + 1), sure, sure, sure > 0), side)
    return [links[start // 2] for start in kept.pairs.source]


@pytest.mark.parametrize("false", [RELATIVES, NAMESAKES, MODELS, NUMBERS])
def test_only_copies_are_kept_of_a_run_that_mostly_links_other_things(false):
    assert believed(COPIES, false, false, false) == [COPIES]


def test_a_run_that_mostly_links_duplicates_is_believed_whole():
    assert believed(COPIES, MOVED, RELATIVES) == [COPIES, MOVED, RELATIVES]
