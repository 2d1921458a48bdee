"""Reads SSSOM's rows, once its table has been split."""

from pathlib import Path

import yaml

from autoalign.core.link import BARE_ID_PREFIX
from autoalign.core.listing import Listing
from autoalign.core.vocabulary import EQUIVALENCES, SSSOM_PREFIXES
from autoalign.reading.syntax import fault


def read_mappings(path: Path, comments: list[str], mappings: list[tuple[int, dict[str, str]]]) -> Listing:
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

    listing = Listing()
    for line, mapping in mappings:
        ends = mapping.get("subject id", ""), mapping.get("object id", "")
        if "sssom:NoTermFound" not in ends and expand(mapping.get("predicate id", "owl:sameAs"), line) in EQUIVALENCES:
            is_negated = mapping.get("predicate modifier", "").lower() == "not"
            (listing.rejected if is_negated else listing.links).append((expand(ends[0], line), expand(ends[1], line)))
    return listing
