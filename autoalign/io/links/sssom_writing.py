"""Writes SSSOM: tab-separated mappings between compact IRIs, under a header in YAML."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

import yaml

from autoalign.core.link import Link
from autoalign.core.text import namespace
from autoalign.core.vocabulary import SSSOM_PREFIXES
from autoalign.io.rdf.triples import absolute
from autoalign.io.tables.cells import row

# SSSOM's reference tools drop a row whose local part a URI could not hold.
_NOT_IN_A_URI = re.compile(r"[^\w.~!$&'()*+,;=@:/?%-]|%(?![0-9A-Fa-f]{2})", re.ASCII)
_EXACT_COLUMNS = ("subject_iri", "object_iri")
_COLUMNS = ("subject_id", "predicate_id", "object_id", "mapping_justification", "confidence")


def sssom_table(links: Sequence[Link]) -> Iterator[str]:
    prefixes = {space: prefix for prefix, space in SSSOM_PREFIXES.items()}

    def compact(iri: str) -> str:
        iri = absolute(iri)
        space = namespace(iri)
        prefix = prefixes.setdefault(space, f"ns{len(prefixes) - len(SSSOM_PREFIXES) + 1}")
        return f"{prefix}:{_NOT_IN_A_URI.sub(lambda found: quote(found[0]), iri[len(space) :])}"

    has_encoded = any(_is_encoded(link.source) or _is_encoded(link.target) for link in links)
    rows = [
        row(
            *map(compact, (link.source, link.relation, link.target)),
            "semapv:CompositeMatching",
            max(link.confidence, 0.0),
            *(absolute(iri) if _is_encoded(iri) else "" for iri in (link.source, link.target) if has_encoded),
        )
        for link in links
    ]
    yield "#curie_map:\n"
    yield from (f"#  {prefix}: {_quoted(space)}\n" for space, prefix in prefixes.items())
    yield f"#mapping_set_id: urn:sha256:{hashlib.sha256(json.dumps([list(prefixes), rows]).encode()).hexdigest()}\n"
    yield "#license: https://w3id.org/sssom/license/unspecified\n#mapping_tool: AutoAlign\n"
    yield row(*_COLUMNS, *(_EXACT_COLUMNS if has_encoded else ()))
    yield from rows


def _is_encoded(iri: str) -> bool:
    whole = absolute(iri)
    return bool(_NOT_IN_A_URI.search(whole, len(namespace(whole))))


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', width=float("inf")).strip()
