"""Names in words for nodes whose label is a code or a symbol."""

import re
from collections import Counter, defaultdict

import numpy as np

from autoalign.core import vocabulary
from autoalign.core.arrays import Mask, mask_of
from autoalign.core.graph import Graph
from autoalign.core.strings import containing
from autoalign.core.text import fold, is_code
from autoalign.entities.predicates import LONGEST_NAME, worded
from autoalign.values.abbreviations import shortens
from autoalign.values.placeholders import is_placeholder
from autoalign.values.symbols import SYMBOL, names_of_symbols

_LETTER_CODE = re.compile(r"[A-Z]{1,8}|[A-Z][a-z]")
# The name is what a description defines, or its heading, or a phrase with a full stop, or all of it.
_NAME_IN_DESCRIPTION = re.compile(
    r"""(?:(?:An?|The)[ ])?(?P<defined>[^:.]+?)(?<!that|hich)[ ](?:is|are|means|refers?[ ]to)[ ].*
      | (?P<heading>.+?)(?::|[ ][-–—]|(?<=[a-z]{4})\.)[ ].*
      | (?!(?:An?|The|To)[ ])(?P<phrase>.+)\.
      | (?P<whole>.*[^.])""",
    re.VERBOSE,
)
_LONGEST_DESCRIPTION, _MOST_WORDS = 300, 8
_MOST_BEARERS = 2  # what is said of more nodes, such as "No definition", names none of them


def names_in_descriptions(graph: Graph, best_names: list[str]) -> dict[int, str]:
    """The name in the comment or definition of each node whose best name is a code.

    Capitals may be a name too, so a code of letters must shorten the name, as "AFG" does "Afghanistan". Where that
    holds for most descriptions that are nothing but a name, the rest count too: "DEU" for "Germany".
    """
    is_description = worded(graph, "(.* )?(comment|definition|description)")
    is_description |= np.isin(graph.predicates, [vocabulary.DEFINITION])
    rows = graph.attributes[is_description[graph.attributes[:, 1]]]
    rows = rows[np.array([_is_coded(best_names[node]) for node in rows[:, 0].tolist()], bool)]
    found: dict[int, tuple[str, bool]] = {}  # the name, and whether it is the whole description
    for node, _, literal in rows.tolist():
        match = _NAME_IN_DESCRIPTION.fullmatch(" ".join(graph.values[literal][:_LONGEST_DESCRIPTION].split()))
        if match and _is_name(name := match[match.lastgroup or 0]):
            found.setdefault(node, (name, match.lastgroup == "whole"))
    bearers = Counter(name for name, _ in found.values())
    found = {node: entry for node, entry in found.items() if bearers[entry[0]] <= _MOST_BEARERS}

    fits = {node: _may_stand_for(best_names[node], name) for node, (name, _) in found.items()}
    of_whole = [fits[node] for node, (_, is_whole) in found.items() if is_whole]
    are_names = sum(of_whole) > len(of_whole) / 2
    return {node: name for node, (name, is_whole) in found.items() if fits[node] or (is_whole and are_names)}


def _is_coded(name: str) -> bool:
    return bool(_LETTER_CODE.fullmatch(name)) or is_code(name)


def _is_name(text: str) -> bool:
    return text.count(" ") < _MOST_WORDS and not (is_code(text) or is_placeholder(text) or "://" in text)


def _may_stand_for(code: str, name: str) -> bool:
    return is_code(code) or shortens(fold(code), fold(name))


def abbreviations_of_terms(graph: Graph, is_term: Mask) -> dict[int, str]:
    """A class's or a concept's symbol is a name of it. That of an individual, such as a ticker, stays a value."""
    rows = graph.attributes[worded(graph, "(.* )?(symbol|abbreviation|acronym)")[graph.attributes[:, 1]]]
    rows = rows[is_term[rows[:, 0]]]
    symbols = zip(rows[:, 0].tolist(), graph.texts(rows), strict=True)
    # A single letter stands for too many things.
    return {node: symbol for node, symbol in symbols if 1 < len(symbol) <= LONGEST_NAME and not is_placeholder(symbol)}


def names_for_symbols(graph: Graph, best_names: list[str]) -> dict[int, str]:
    """The name of each node that is called by a standard symbol, as its siblings are.

    Siblings have a type or a parent in common. Nodes with neither, such as the rows of a table, are siblings too.
    """
    is_symbol = containing(f"^{SYMBOL.pattern}$", best_names)
    upward = graph.edges[graph.using(graph.edges, [*vocabulary.TYPE_PREDICATES, *vocabulary.TO_BROADER])]
    orphans = np.flatnonzero(~mask_of(upward[:, 0], len(graph.nodes)))
    children, parents = np.append(upward[:, 0], orphans), np.append(upward[:, 2], np.full(len(orphans), -1))
    kept = np.isin(parents, parents[is_symbol[children]])
    families = defaultdict(list)
    for child, parent in zip(children[kept].tolist(), parents[kept].tolist(), strict=True):
        if best_names[child]:
            families[parent].append(child)
    found: dict[int, str] = {}
    for members in families.values():
        names = names_of_symbols([best_names[node] for node in members])
        found |= {node: names[best_names[node]] for node in members if best_names[node] in names}
    return found
