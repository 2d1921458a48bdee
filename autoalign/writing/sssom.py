"""Writes SSSOM: tab-separated mappings between compact IRIs, under a header in YAML."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence

import yaml

from autoalign.core.cells import row
from autoalign.core.link import Link
from autoalign.core.text import namespace
from autoalign.core.vocabulary import SSSOM_PREFIXES
from autoalign.writing.triples import absolute

_PLAIN_ENDING = re.compile(r"(?:[\w.~!$&'()*+,;=@-]|%[0-9A-Fa-f]{2})*\Z", re.ASCII)
_COLUMNS = ("subject_id", "predicate_id", "object_id", "mapping_justification", "confidence")


def sssom_table(links: Sequence[Link]) -> Iterator[str]:
    prefixes = {space: prefix for prefix, space in SSSOM_PREFIXES.items()}

    def compact(iri: str) -> str:
        iri = absolute(iri)
        # SSSOM's tools drop a row whose local part is not plain ASCII, so anything else goes into the prefix.
        space = max(namespace(iri), _PLAIN_ENDING.sub("", iri), key=len)
        return f"{prefixes.setdefault(space, f'ns{len(prefixes) - len(SSSOM_PREFIXES) + 1}')}:{iri[len(space) :]}"

    rows = [
        row(
            *map(compact, (link.source, link.relation, link.target)),
            "semapv:CompositeMatching",
            max(link.confidence, 0.0),
        )
        for link in links
    ]
    yield "#curie_map:\n"
    yield from (f"#  {prefix}: {_quoted(space)}\n" for space, prefix in prefixes.items())
    yield f"#mapping_set_id: urn:sha256:{hashlib.sha256(json.dumps([list(prefixes), rows]).encode()).hexdigest()}\n"
    yield "#license: https://w3id.org/sssom/license/unspecified\n#mapping_tool: AutoAlign\n"
    yield row(*_COLUMNS)
    yield from rows


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', width=float("inf")).strip()
