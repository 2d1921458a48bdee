"""The page, and the report: that page as one file that needs nothing but a browser."""

import base64
import gzip
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

from autoalign.core.progress import track
from autoalign.io.files import PathLike, write_text
from autoalign.result.alignment import Alignment
from autoalign.review.contents import BLOCK, Contents

MOST_DETAILED = 100_000  # entities whose facts a file holds


def write_report(result: Alignment, path: PathLike) -> None:
    """Write the review page as one HTML file."""
    output, contents = result.output(path), Contents(result)
    numbers = range(min(contents.block_count, MOST_DETAILED // BLOCK))
    blocks = [packed(contents.block(number)) for number in track("Writing the report", numbers)]
    write_text(output, [page(contents.index(), blocks)])


def page(index: dict[str, Any], blocks: list[bytes]) -> str:
    """The page's HTML. Data goes in as gzip and Base64, so that none of it can be taken for markup."""
    folder = files("autoalign.review")
    scripts = sorted((file.name, file.read_bytes()) for file in folder.joinpath("scripts").iterdir())
    imports = {name: f"data:text/javascript;base64,{_base64(code)}" for name, code in scripts}
    data = _base64(packed(index))
    return Template(folder.joinpath("report.html").read_text("utf-8")).substitute(
        style=folder.joinpath("report.css").read_text("utf-8"),
        script=folder.joinpath("report.js").read_text("utf-8"),
        imports=json.dumps({"imports": imports}),
        nonce=hashlib.sha256(data.encode()).hexdigest(),
        index=data,
        blocks="\n".join(f'<script class="block" type="text/plain">{_base64(block)}</script>' for block in blocks),
    )


def packed(data: Any) -> bytes:
    return gzip.compress(json.dumps(data, separators=(",", ":")).encode(), compresslevel=6, mtime=0)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
