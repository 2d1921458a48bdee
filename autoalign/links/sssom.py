"""SSSOM: tab-separated mappings between compact IRIs, under a header in YAML."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from autoalign.graph.syntax import fault
from autoalign.graph.text import namespace
from autoalign.graph.vocabulary import EQUIVALENCES, OWL, RDF, RDFS, SKOS
from autoalign.links.cells import row
from autoalign.links.link import BARE_ID_PREFIX, Link
from autoalign.links.listing import Listing
from autoalign.links.triples import absolute

_BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}
_PLAIN_ENDING = re.compile(r"(?:[\w.~!$&'()*+,;=@-]|%[0-9A-Fa-f]{2})*\Z", re.ASCII)
_COLUMNS = ("subject_id", "predicate_id", "object_id", "mapping_justification", "confidence")


def sssom_table(links: Sequence[Link]) -> Iterator[str]:
    prefixes = {space: prefix for prefix, space in _BUILT_IN.items()}

    def compact(iri: str) -> str:
        iri = absolute(iri)
        # SSSOM's tools drop a row whose local part is not plain ASCII, so anything else goes into the prefix.
        space = max(namespace(iri), _PLAIN_ENDING.sub("", iri), key=len)
        return f"{prefixes.setdefault(space, f'ns{len(prefixes) - len(_BUILT_IN) + 1}')}:{iri[len(space) :]}"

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


def read_mappings(path: Path, comments: list[str], mappings: list[tuple[int, dict[str, str]]]) -> Listing:
    try:
        header = yaml.safe_load("\n".join(comment[1:] for comment in comments))
        prefixes = _BUILT_IN | (header.get("curie_map") or {} if isinstance(header, dict) else {})
    except (yaml.YAMLError, TypeError) as error:
        raise fault(path, "its SSSOM header is not valid YAML") from error

    def expand(compact: str, line: int) -> str:
        prefix, _, rest = compact.partition(":")
        if prefix in prefixes:
            return f"{prefixes[prefix]}{rest}".removeprefix(BARE_ID_PREFIX)
        if not rest.startswith("//") and prefix != "urn":
            raise fault(path, f"the prefix of {compact!r} is not in the file's curie_map", line)
        return compact

    listing = Listing()
    for line, mapping in mappings:
        ends = mapping.get("subject id", ""), mapping.get("object id", "")
        if "sssom:NoTermFound" not in ends and expand(mapping.get("predicate id", "owl:sameAs"), line) in EQUIVALENCES:
            is_negated = mapping.get("predicate modifier", "").lower() == "not"
            (listing.rejected if is_negated else listing.links).append((expand(ends[0], line), expand(ends[1], line)))
    return listing


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', width=float("inf")).strip()
