"""Reads a dict or a name as a table of one row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from autoalign.core.graph import Graph, column_predicate
from autoalign.core.text import term_name
from autoalign.core.vocabulary import RDFS, STRING
from autoalign.entities.entities import Entities
from autoalign.entities.predicates import Naming, namings, predicate_name
from autoalign.errors import AutoAlignError
from autoalign.io.rdf.builder import build_graph
from autoalign.io.tables.cells import NULL
from autoalign.io.tables.records import cells_of_record
from autoalign.settings import Settings

Record = Mapping[str, Any] | str

NAME = RDFS + "label"  # as a key, it holds a name whatever the inputs call theirs


class RecordReader:
    """One row cannot show which column holds the names. So a key that an input has too means what it does there."""

    def __init__(self, inputs: Sequence[Entities], settings: Settings) -> None:
        """Where inputs differ on a key, the first one decides."""
        self._settings, self._synonyms = settings, inputs[0].synonyms
        ids = ["id", *settings.id_column, *(side.graph.id_column or "id" for side in inputs)]
        self._ids = set(map(str.casefold, ids))
        self._predicates = {key: predicate for side in inputs[::-1] for key, predicate in _keys(side.graph)}
        self._gives_names = {
            predicate: predicate in side.names.origins for side in inputs[::-1] for predicate in side.graph.predicates
        }
        self._gives_names[NAME] = True

    def read(self, record: Record) -> Entities:
        """Its only node has the record's id, or an empty one."""
        if not isinstance(record, Mapping | str):
            raise AutoAlignError(f"a record must be a dict or a name, not {type(record).__name__}")
        cells = cells_of_record({NAME: record} if isinstance(record, str) else record)
        cells = [(key, text) for key, text in cells if text and not NULL.fullmatch(text)]
        id = next((text for key, text in cells if key.casefold() in self._ids), "")
        statements = [
            (id, self._predicate(key), text, STRING)
            for key, text in cells
            if self._settings.compare_ids or key.casefold() not in self._ids
        ]
        columns = sorted((predicate for _, predicate, _, _ in statements), key=self._gives_names.__contains__)
        graph = replace(build_graph(statements, [id]), opaque_ids=True, columns=columns)
        settings = self._settings
        row = Entities(graph, settings.type_predicates, settings.name, settings.ignore, self._synonyms)
        row.graph = replace(row.graph, name_predicates=self._name_predicates(row.graph))
        return row

    def _predicate(self, key: str) -> str:
        if "://" in key and key in (NAME, self._predicates.get(key)):
            return key
        own = column_predicate(key)
        return self._predicates.get(own) or self._predicates.get(term_name(key if "://" in key else own), own)

    def _name_predicates(self, graph: Graph) -> tuple[str, ...]:
        """None, which leaves the choice to a guess, if only an unknown key could hold the name."""
        kinds = dict(zip(graph.predicates, namings(graph), strict=True))
        naming = [iri for iri, kind in kinds.items() if self._gives_names.get(iri, kind != Naming.NONE)]
        if not naming and not kinds.keys() <= self._gives_names.keys():
            return ()
        return tuple(iri for iri in naming if kinds[iri] != Naming.SYNONYM) or (NAME,)


def _keys(graph: Graph) -> Iterator[tuple[str, str]]:
    """Each predicate by the words of its name, and by its IRI."""
    for predicate in graph.predicates:
        yield predicate_name(graph, predicate).lower(), predicate
        yield predicate, predicate
