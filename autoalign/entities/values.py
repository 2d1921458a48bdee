"""Canonical forms of a graph's literals, so that equal values match however they are written."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Context, Decimal
from itertools import chain

import numpy as np

from autoalign.core.arrays import Ints, distinct, find, joint_keys, mask_of, spans
from autoalign.core.graph import Graph
from autoalign.core.strings import containing
from autoalign.core.text import fold
from autoalign.core.vocabulary import STRING, XSD
from autoalign.entities.predicates import Naming, namings, predicate_name
from autoalign.entities.triples import ordered
from autoalign.values.columns import Column, read_columns
from autoalign.values.dates import Date, read_date
from autoalign.values.identifiers import without_web_prefix
from autoalign.values.numbers import read_number
from autoalign.values.parsing import parse_value
from autoalign.values.placeholders import is_placeholder

Spellings = dict[int, list[str]]  # for some literals, the readings that their column allows, the likeliest first

_MOST_KEYS = 3
_EXACT, _ROUGH = Context(prec=80), Context(prec=3)
_VALUE_SCHEME = "^(mailto:|tel:|urn:isbn:)"


def read_values(graph: Graph) -> tuple[Graph, Spellings]:
    """Read each predicate's literals as a column.

    A literal that holds several values, or that needs its column to be understood, gives way to new literals
    after the others. They keep the text as it was written.
    """
    graph = _with_value_iris_as_literals(graph)
    is_text = np.array([tag == STRING or not tag.startswith(XSD) for tag in graph.tags], bool)
    rows = graph.attributes
    cells = distinct(joint_keys(rows[:, 1], rows[:, 2])[is_text[rows[:, 2]]])
    ends = np.searchsorted(cells >> 32, np.arange(1, len(graph.predicates) + 1))
    literals_of = [(part & 0xFFFFFFFF).tolist() for part in np.split(cells, ends)[:-1]]
    columns = [
        Column(
            predicate_name(graph, predicate),
            [graph.values[literal].strip() for literal in literals],
            may_hold_lists=naming in (Naming.NONE, Naming.SYNONYM),
        )
        for predicate, naming, literals in zip(graph.predicates, namings(graph), literals_of, strict=True)
    ]

    values, tags, spellings = list(graph.values), list(graph.tags), {}
    new_literals: dict[tuple[str, ...], int] = {}
    replaced = []  # rows of (predicate, literal, new literal)
    for predicate, changed in enumerate(read_columns(columns)):
        for literal, cell in zip(literals_of[predicate], columns[predicate].texts, strict=True) if changed else ():
            for text, readings in changed.get(cell, ()):
                new = new_literals.setdefault((text, tags[literal], *readings), len(values))
                if new == len(values):
                    values.append(text)
                    tags.append(tags[literal])
                    spellings[new] = readings
                replaced.append((predicate, literal, new))
    if not replaced:
        return graph, {}
    return replace(graph, values=values, tags=tags, attributes=_replacing(rows, np.array(replaced))), spellings


def _replacing(rows: Ints, replaced: Ints) -> Ints:
    """The attributes, with each (predicate, literal) of `replaced` given its new literals."""
    cells, starts, counts = np.unique(joint_keys(replaced[:, 0], replaced[:, 1]), return_index=True, return_counts=True)
    cell = find(cells, joint_keys(rows[:, 1], rows[:, 2]))
    changed, cell, kept = rows[cell >= 0], cell[cell >= 0], rows[cell < 0]
    row, item = spans(starts[cell], counts[cell])
    return ordered(np.concatenate([kept, np.column_stack([changed[row, :2], replaced[item, 2]])]))


def _with_value_iris_as_literals(graph: Graph) -> Graph:
    """An IRI such as "tel:+4722000000" is a value, unless the graph says something about it."""
    if not len(graph.edges):
        return graph
    is_value = containing(_VALUE_SCHEME, graph.nodes)
    is_value &= ~mask_of(np.append(graph.edges[:, 0], graph.attributes[:, 0]), len(graph.nodes))
    moves = is_value[graph.edges[:, 2]]
    if not moves.any():
        return graph
    nodes, literals = np.unique(graph.edges[moves, 2], return_inverse=True)
    rows = np.column_stack([graph.edges[moves, :2], len(graph.values) + literals])
    return replace(
        graph,
        values=graph.values + [graph.nodes[node] for node in nodes.tolist()],
        tags=graph.tags + [STRING] * len(nodes),
        edges=graph.edges[~moves],
        attributes=ordered(np.concatenate([graph.attributes, rows])),
    )


def keys_of_readings(readings: list[str], tag: str) -> list[str]:
    """The exact key of each reading, then the rougher keys of the likeliest."""
    if len(readings) == 1:
        return value_keys(readings[0], tag)
    found = list(filter(None, (value_keys(reading, tag) for reading in readings)))
    return list(dict.fromkeys(chain((keys[0] for keys in found), *found[:1])))[:_MOST_KEYS]


def value_keys(value: str, tag: str) -> list[str]:
    """The value's canonical spelling, then ever rougher ones: a date also gives its year. A placeholder has none."""
    value = value.strip()
    if is_placeholder(value):
        return []
    match parse_value(value):
        case None:
            return [words] if (words := fold(without_web_prefix(value))) else []
        case Date(year, month, day, time) as date:
            keys = [f"{year}-{month:02}-{day:02}", str(year)] if month else [str(year)]
            return [_instant(date), *keys] if time else keys
        case Decimal() as number if tag == XSD + "boolean":
            return ["true" if number else "false"]
        case Decimal() as number:
            exact = _rounded(number, _EXACT)
            is_measurement = "." in exact or len(exact) > 4
            return [exact, "~" + _rounded(number, _ROUGH)] if is_measurement else [exact]
        case quantity:
            return [str(quantity)]


def literal_type(value: str, tag: str) -> str:
    """The datatype, or the one that an untyped literal's form suggests."""
    if tag != STRING and not tag.startswith("@"):
        return tag
    if read_date(value):
        return XSD + "date"
    if read_number(value) is not None:
        return XSD + ("integer" if value.lstrip("+-").isdigit() else "decimal")
    return STRING


def _rounded(number: Decimal, context: Context) -> str:
    return f"{context.normalize(context.plus(number)):f}"


def _instant(date: Date) -> str:
    """In UTC, where the date has a time zone."""
    try:
        moment = datetime.fromisoformat(str(date))
        return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None).isoformat()
    except (ValueError, OverflowError):
        return str(date)
