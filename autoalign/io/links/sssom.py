"""Reads SSSOM's rows, once its table has been split."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

import yaml

from autoalign.core.link import BARE_ID_PREFIX
from autoalign.core.vocabulary import DIFFERENT_FROM, EQUIVALENCES, SSSOM_PREFIXES
from autoalign.io.links.listing import Listing
from autoalign.io.links.verdicts import Records
from autoalign.io.rdf.syntax import fault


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
        """A local part that was percent-encoded comes with its exact IRI, which counts unless the id was edited."""
        iri, exact = expand(mapping.get(f"{role} id", ""), line), mapping.get(f"{role} iri", "")
        exact = exact.removeprefix(BARE_ID_PREFIX)
        return exact if exact and unquote(exact) == unquote(iri) else iri

    listing = Listing()
    for (line, mapping), is_accepted in zip(mappings, accepts, strict=True):
        if is_accepted is None or "sssom:NoTermFound" in (mapping["subject id"], mapping.get("object id")):
            continue
        if (modifier := mapping.get("predicate modifier", "")).lower() not in ("", "not"):
            raise fault(path, f"the predicate_modifier {modifier!r} is neither Not nor empty", line)
        predicate, is_stated = expand(mapping.get("predicate id", "owl:sameAs"), line), is_accepted and not modifier
        if predicate in EQUIVALENCES or (predicate == DIFFERENT_FROM and is_stated):
            is_link = is_stated and predicate != DIFFERENT_FROM
            pair = end(mapping, "subject", line), end(mapping, "object", line)
            (listing.links if is_link else listing.rejected).append(pair)
    return listing
