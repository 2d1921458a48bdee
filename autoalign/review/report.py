"""The report: one page that needs nothing but a browser."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

import numpy as np

from autoalign.files import PathLike, write_text
from autoalign.result.alignment import Alignment
from autoalign.review.link_list import link_list
from autoalign.review.overview import overview


def write_report(result: Alignment, path: PathLike) -> None:
    output, found = result.output(path), result.candidates
    # The slider can go below the threshold, so the page gets all pairs that could be links.
    rows = np.flatnonzero(found.chosen & (found.confidence >= min(result.threshold, 0)))
    rows = rows[np.argsort(found.confidence[rows], kind="stable")]
    data = json.dumps(overview(result, rows) | link_list(result, rows), ensure_ascii=False, separators=(",", ":"))

    page, style, script = map(_part, ("html", "css", "js"))
    # With no "<" in it, the data cannot end its element; and the page's policy lets only this one script run.
    data = data.replace("<", "\\u003c")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    write_text(output, [Template(page).substitute(style=style, script=script, digest=digest, data=data)])


def _part(extension: str) -> str:
    return files("autoalign.review").joinpath(f"report.{extension}").read_text("utf-8")
