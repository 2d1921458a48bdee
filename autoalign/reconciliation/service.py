"""Answers the requests of the reconciliation API. Each method takes and gives the JSON of the specification."""

import json
from collections import defaultdict
from collections.abc import Iterable
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any

from autoalign.core.link import BARE_ID_PREFIX, is_absolute
from autoalign.errors import AutoAlignError
from autoalign.lookup.reading import NAME
from autoalign.reconciliation.catalogue import THING, Catalogue, Json, searchable, text_of

if TYPE_CHECKING:
    from autoalign import Index

BATCH_SIZE = 100
_DEFAULT_LIMIT, _MOST_CANDIDATES = 5, 100
_SUGGESTIONS, _DEFAULT_TYPES = 20, 10
_VALUES_IN_A_PREVIEW = 20  # of one property

# OpenRefine 3.6 does not encode an id's "#", so the browser keeps what follows from the server.
PREVIEW_SCRIPT = 'if (location.hash) location.replace(location.href.replace("#", "%23"))'
_PREVIEW = """<!doctype html><meta charset="utf-8"><title>{name}</title><script>{script}</script>
<style>body {{ font: 13px sans-serif; margin: 8px }} th {{ text-align: left; vertical-align: top; color: #555 }}</style>
<b>{name}</b><br><small>{id}</small><table>{rows}</table>"""


class Service:
    def __init__(self, index: "Index", name: str, threshold: float) -> None:
        """A candidate is a match if it alone has a confidence of `threshold` or more."""
        self._index, self._name, self._threshold = index, name, threshold
        self._catalogue = Catalogue(index.entities)

    def manifest(self, address: str) -> Json:
        def at(path: str) -> Json:
            return {"service_url": address, "service_path": path}

        page = f"{address}/entity?id={{{{id}}}}"
        return {
            "versions": ["0.1", "0.2"],
            "name": f"{self._name} (AutoAlign)",
            "identifierSpace": BARE_ID_PREFIX,
            "schemaSpace": THING,
            "defaultTypes": self._catalogue.types[:_DEFAULT_TYPES],
            "batchSize": BATCH_SIZE,
            "view": {"url": page},
            "preview": {"url": page, "width": 430, "height": 220},
            "suggest": {kind: at(f"/suggest/{kind}") for kind in ("entity", "property", "type")},
            "extend": {"propose_properties": at("/properties")},
        }

    def reconcile(self, queries: Json) -> Json:
        return {key: {"result": self._candidates(query)} for key, query in queries.items()}

    def _candidates(self, query: Json) -> list[Json]:
        limit = int(query.get("limit", _DEFAULT_LIMIT))
        if limit < 1:
            raise AutoAlignError("limit must be a positive integer")
        types = [self._catalogue.instances(type) for type in _listed(query.get("type") or [])]
        fits = all if query.get("type_strict") == "all" or not types else any
        # One more than is asked for, to see whether the best has a rival; many more if some will be of other types.
        wanted = _MOST_CANDIDATES if types else min(limit + 1, _MOST_CANDIDATES)
        ranked = self._look_up(query, wanted)
        found = [(node, confidence) for node, confidence in ranked if fits(of_type[node] for of_type in types)]
        matches = [node for node, confidence in found if confidence >= self._threshold]
        return [
            self._catalogue.described(node)
            | {"type": self._catalogue.types_of(node), "score": round(100 * confidence, 2), "match": matches == [node]}
            for node, confidence in found[:limit]
        ]

    def _look_up(self, query: Json, limit: int) -> list[tuple[int, float]]:
        """Nodes with their confidences. An IRI finds its entity; a bare id may be any word or number, and does not."""
        name = query.get("query", "").strip()
        if is_absolute(name) and (node := self._catalogue.node(name)) >= 0:
            return [(node, 1.0)]
        record = self._record(query.get("properties", []))
        if name and record:
            record[NAME] = [name]
        links = self._index.lookup(record or name, limit) if record or name else []
        return [(self._catalogue.node(link.target), link.confidence) for link in links]

    def _record(self, properties: list[Json]) -> dict[str, list[str]]:
        """The values under the names of their fields. One that the graph lacks may be a column of a saved run."""
        record = defaultdict(list)
        for given in properties:
            predicate = self._catalogue.predicate(given["pid"])
            for text in filter(str.strip, map(self._text, _listed(given["v"]))):
                record[self._catalogue.name_of(predicate) if predicate else given["pid"]].append(text)
        return dict(record)

    def _text(self, value: Any) -> str:
        """A value may be a reconciled entity, of this service or of another."""
        if value is None or isinstance(value, str):
            return value or ""
        if not isinstance(value, dict):
            return json.dumps(value)
        node = self._catalogue.node(value["id"])
        return str(value.get("name") or (self._catalogue.entity(node)["name"] if node >= 0 else value["id"]))

    def suggest(self, kind: str, prefix: str, cursor: int) -> Json:
        """`kind` is entity, property or type."""
        catalogue = self._catalogue
        if kind == "entity":
            nodes = islice(_distinct(catalogue.starting_with(prefix)), cursor, cursor + _SUGGESTIONS)
            return {"result": [catalogue.described(node) | {"notable": catalogue.types_of(node)} for node in nodes]}
        terms = catalogue.types if kind == "type" else catalogue.properties(THING)
        found = (term for term in terms if term["id"] == prefix or searchable(prefix) in searchable(term["name"]))
        return {"result": list(islice(found, cursor, cursor + _SUGGESTIONS))}

    def propose_properties(self, type: str, limit: int | None) -> Json:
        properties = list(islice(self._catalogue.properties(type or THING), limit))
        return {"type": type, "properties": properties} | ({} if limit is None else {"limit": limit})

    def extend(self, query: Json) -> Json:
        """An id or a property that the graph lacks has no values."""
        predicates = {wanted["id"]: self._catalogue.predicate(wanted["id"]) for wanted in query["properties"]}
        meta = [{"id": id, "name": self._catalogue.name_of(iri) if iri else id} for id, iri in predicates.items()]
        rows = {}
        for id in query["ids"]:
            values = self._values(id)
            rows[id] = {property_id: values.get(iri or "", []) for property_id, iri in predicates.items()}
        return {"meta": meta, "rows": rows}

    def preview(self, id: str) -> str:
        node = self._catalogue.node(id)
        rows = (
            f"<tr><th>{escape(self._catalogue.name_of(predicate))}"
            f"<td>{escape('; '.join(map(text_of, values[:_VALUES_IN_A_PREVIEW])))}"
            for predicate, values in self._values(id).items()
        )
        name = self._catalogue.entity(node)["name"] if node >= 0 else "No such entity"
        return _PREVIEW.format(name=escape(name), id=escape(id), rows="".join(rows), script=PREVIEW_SCRIPT)

    def _values(self, id: str) -> dict[str, list[Json]]:
        node = self._catalogue.node(id)
        return self._catalogue.values(node) if node >= 0 else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _distinct(nodes: Iterable[int]) -> Iterable[int]:
    seen = set()
    for node in nodes:
        if node not in seen:
            seen.add(node)
            yield node
