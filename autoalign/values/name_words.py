"""Words with a known part in names: titles, legal forms, nicknames, and those that tell siblings apart. All folded."""

import re
from functools import cache
from string import ascii_lowercase

from autoalign.values.locales import name_key

TITLES = re.compile(
    r"(?:(?:mr|mrs|ms|miss|mx|dr|prof|professor|sir|dame|rev|hon|herr|frau|mme|mlle|monsieur|madame|sra|dott) )+"
)

# Names that differ within one of these sets are those of siblings. Commas part the members, and spaces their spellings.
MARKERS = (
    ", ".join(ascii_lowercase),
    "jr jnr junior, sr snr senior",
    "xs, small, medium, large, xl, xxl, xxxl",
    "north northern, south southern, east eastern, west western",
    "left, right",
    "upper, lower",
    "male men mens boys mr herr, female women womens girls mrs ms miss frau",
)


@cache
def legal_forms() -> frozenset[str]:
    """The legal forms of companies in some sixty countries, mostly abbreviated, without their spaces."""
    from cleanco.termdata import terms_by_country, terms_by_type

    lists = [*terms_by_country.values(), *terms_by_type.values()]
    return frozenset(name_key(form).replace(" ", "") for forms in lists for form in forms)


@cache
def nicknames() -> list[tuple[str, str]]:
    """Pairs of an English given name and one of its nicknames."""
    from nicknames import name_triplets

    return [(name, other) for name, relation, other in name_triplets() if relation == "has_nickname"]
