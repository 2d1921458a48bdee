"""Work on many texts at once. Polars does it where they are enough to repay its import and the cost of each call.

A pattern must mean the same to Python and to Rust, so it cannot look ahead or behind.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from autoalign.core.arrays import Ints, Mask, matching, number, numbering

if TYPE_CHECKING:
    import polars

_MANY_TEXTS = 10_000


def containing(pattern: str, texts: Sequence[str]) -> Mask:
    if len(texts) < _MANY_TEXTS:
        return matching(re.compile(pattern).search, texts)
    return as_series(texts).str.contains(pattern).to_numpy(writable=True)


def replaced(pattern: str, replacement: str, texts: Sequence[str]) -> list[str]:
    if len(texts) < _MANY_TEXTS:
        return list(map(partial(re.compile(pattern).sub, replacement), texts))
    return as_series(texts).str.replace_all(pattern, replacement).to_list()


def numbered_words(texts: Sequence[str]) -> tuple[Ints, Ints, list[str]]:
    """How many words each text has, between single spaces; the number of each word; and the distinct words."""
    if len(texts) < _MANY_TEXTS:
        table, words = numbering(), [text.split(" ") for text in texts]
        numbers = number((word for of_text in words for word in of_text), table)
        return np.fromiter(map(len, words), np.int64), numbers.astype(np.int32), list(table)
    lists = as_series(texts).str.split(" ")
    numbers, vocabulary = factorise(lists.explode())
    return lists.list.len().to_numpy().astype(np.int64), numbers, vocabulary.to_list()


def factorise(texts: "polars.Series") -> tuple[Ints, "polars.Series"]:
    """The position of each text among the distinct ones, and those in order of appearance."""
    import polars as pl

    coded = texts.cast(pl.Categorical(pl.Categories.random())).to_physical()
    firsts, codes = coded.arg_unique(), coded.to_numpy()
    positions = np.zeros(codes.max(initial=0) + 1, np.int32)
    positions[codes[firsts.to_numpy()]] = np.arange(len(firsts))
    return positions[codes], texts.gather(firsts)


def as_series(texts: Sequence[str | None], name: str = "") -> "polars.Series":
    import polars as pl

    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, as where JavaScript has cut a text short
        return pl.Series(name, [text and text.encode(errors="replace").decode() for text in texts], pl.String)
