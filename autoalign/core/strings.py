"""Work on many texts at once, in polars. Patterns here are Rust's, which cannot look ahead or behind."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from autoalign.core.arrays import Ints, Mask


def as_series(texts: Sequence[str | None], name: str = "") -> pl.Series:
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:  # half of a surrogate pair, as where JavaScript has cut a text short
        return pl.Series(name, [text and text.encode(errors="replace").decode() for text in texts], pl.String)


def containing(pattern: str, texts: Sequence[str]) -> Mask:
    return as_series(texts).str.contains(pattern).to_numpy(writable=True)


def factorise(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """The position of each text among the distinct ones, and those in order of appearance."""
    codes = texts.cast(pl.Categorical(pl.Categories.random())).to_physical()
    firsts, codes_in_order = codes.arg_unique(), codes.to_numpy()
    positions = np.zeros(codes_in_order.max(initial=0) + 1, np.int32)
    positions[codes_in_order[firsts.to_numpy()]] = np.arange(len(firsts))
    return positions[codes_in_order], texts.gather(firsts)
