"""Reads and writes SSSOM: tab-separated mappings between compact IRIs, under a header in YAML."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

import yaml

from autoalign.core.link import BARE_ID_PREFIX, Link
from autoalign.core.text import namespace
from autoalign.core.vocabulary import DIFFERENT_FROM, EQUIVALENCES, SSSOM_PREFIXES, XSD
from autoalign.io.links.listing import Listing, number_in
from autoalign.io.links.verdicts import Records
from autoalign.io.rdf.syntax import fault
from autoalign.io.rdf.triples import absolute
from autoalign.io.tables.cells import row

# SSSOM's reference tools drop a row whose local part a URI could not hold.
_NOT_IN_A_URI = re.compile(r"[^\w.~!$&'()*+,;=@:/?%-]|%(?![0-9A-Fa-f]{2})", re.ASCII)
_EXACT_COLUMNS = ("subject_iri", "object_iri")
_OWN_NAMESPACE = "urn:autoalign:sssom:"  # of the properties of those columns
_COLUMNS = ("subject_id", "predicate_id", "object_id", "mapping_justification", "confidence")


def read_mappings(path: Path | str, comments: list[str], mappings: Records, accepts: Sequence[bool | None]) -> Listing:
    try:
        header = yaml.safe_load("\n".join(comment[1:] for comment in comments))
        prefixes = SSSOM_PREFIXES | (header.get("curie_map") or {} if isinstance(header, dict) else {})
    except (yaml.YAMLError, TypeError) as error:
        raise fault(path, "its SSSOM header is not valid YAML") from error

    def expand(compact: str, line: int) -> str:
        prefix, _, rest = compact.partition(":")
        if prefix in prefixes:
            return f"{prefixes[prefix]}{rest}".removeprefix(BARE_ID_PREFIX)
        if not rest.startswith("//") and prefix != "urn":
            raise fault(path, f"the prefix of {compact!r} is not in the file's curie_map", line)
        return compact

    def end(mapping: Mapping[str, str], role: str, line: int) -> str:
        """The IRI of the subject or the object. The column of exact IRIs counts unless the id was edited."""
        iri, exact = expand(mapping.get(f"{role} id", ""), line), mapping.get(f"{role} iri", "")
        exact = exact.removeprefix(BARE_ID_PREFIX)
        return exact if exact and unquote(exact) == unquote(iri) else iri

    listing = Listing()
    for (line, mapping), is_accepted in zip(mappings, accepts, strict=True):
        if is_accepted is None or "sssom:NoTermFound" in (mapping["subject id"], mapping.get("object id")):
            continue
        if (modifier := mapping.get("predicate modifier", "")).lower() not in ("", "not"):
            raise fault(path, f"the predicate_modifier {modifier!r} is neither Not nor empty", line)
        if (agreement := number_in(written := mapping.get("reviewer agreement") or "1")) is None:
            raise fault(path, f"the reviewer_agreement {written!r} is not a number", line)
        # At 0 the reviewer is not sure. To disagree with "not the same" does not say "the same".
        if agreement == 0 or (agreement < 0 and modifier):
            continue
        predicate = expand(mapping.get("predicate id", "owl:sameAs"), line)
        is_stated = is_accepted and not modifier and agreement > 0
        if predicate in EQUIVALENCES or (predicate == DIFFERENT_FROM and is_stated):
            is_link = is_stated and predicate != DIFFERENT_FROM
            pair = end(mapping, "subject", line), end(mapping, "object", line)
            (listing.links if is_link else listing.rejected).append(pair)
            listing.note_confidence(pair, mapping.get("confidence", ""))
    return listing


def sssom_table(links: Iterable[Link]) -> Iterator[str]:
    links = list(links)  # the header depends on all of them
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
    if has_encoded:
        yield f"#  autoalign: {_quoted(_OWN_NAMESPACE)}\n#  xsd: {_quoted(XSD)}\n"
    yield f"#mapping_set_id: urn:sha256:{hashlib.sha256(json.dumps([list(prefixes), rows]).encode()).hexdigest()}\n"
    yield "#license: https://w3id.org/sssom/license/unspecified\n#mapping_tool: AutoAlign\n"
    if has_encoded:
        yield "#extension_definitions:\n"
        for column in _EXACT_COLUMNS:
            yield f"#  - slot_name: {column}\n#    property: autoalign:{column}\n#    type_hint: xsd:string\n"
    yield row(*_COLUMNS, *(_EXACT_COLUMNS if has_encoded else ()))
    yield from rows


def _is_encoded(iri: str) -> bool:
    whole = absolute(iri)
    return bool(_NOT_IN_A_URI.search(whole, len(namespace(whole))))


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', width=float("inf")).strip()
