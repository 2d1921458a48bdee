"""What the kinds of evidence are made from in a look-up. All that is counted or learned comes from the whole target."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import Floats, Ints, numbering
from autoalign.core.dense import Vectors
from autoalign.core.pairs import Posteriors
from autoalign.core.sparse import columns_in, rarity, rarity_at, unit_rows
from autoalign.entities.codes import Codes, find_codes
from autoalign.entities.entities import Entities
from autoalign.entities.fields import Field, find_fields, name_field, place_of
from autoalign.evidence.fields.distances import distances_of
from autoalign.evidence.fields.pairing import FieldPairs
from autoalign.evidence.fields.weights import FieldEvidence
from autoalign.evidence.materials import Bags, Features, Materials
from autoalign.lookup.records import IndexedRecords, RecordVector, ShortlistRecords
from autoalign.lookup.rows import Rows

_STAND_INS = 1000  # so many of a field's own rows stand for the records to come


@dataclass(frozen=True, eq=False)
class Query:
    """A record that is looked up, in the forms in which it is searched for and compared."""

    record: Entities
    fields: list[Field]
    vector: RecordVector


class IndexMaterials(Materials):
    """Those of the whole target, and of the source and the links of a run if there was one."""

    target: Rows
    records: IndexedRecords

    def __init__(self, source: Rows | None, target: Rows, links: Posteriors, without: Collection[str]) -> None:
        stand_in = target.excerpt(np.zeros(0, np.int64))
        super().__init__(source or stand_in, target, (), _no_embedding, None, (), without)
        self.records, self.has_learned = IndexedRecords(self.source, target), len(links.pairs) > 0
        self.fields: list[FieldEvidence] = []
        if self.has_learned:
            self.records.update(links)
            self.field_pairs.update(links)
            self.fields = self.field_pairs.evidence
            for field in self.fields:
                field.update(links)
        if "fields" not in without:
            self.fields += self._namesake_fields()
        self.name_rarity, self.name_vocabulary = cache(self._name_rarity), cache(self._name_vocabulary)
        self.code_holders = [Counter(codes.text) for codes in find_codes(self.source, target)]

    def query(self, record: Entities) -> Query:
        fields = self._fields_of(record)
        is_like_the_source = self.has_learned and any(field.predicates for field in fields)  # and no mere name
        return Query(record, fields, self.records.vector_of(record, is_like_the_source))

    def _fields_of(self, record: Entities) -> list[Field]:
        places = [field.fields[0] for field in self.fields if field.is_place]
        fields = [*filter(None, [name_field(record)]), *find_fields(record, as_places=bool(places))]
        figures = {field.name: field for field in fields if field.form == "figure"}
        made_of = (place.made_of for place in places if place.made_of and figures.keys() >= set(place.made_of))
        made = (place_of(figures[latitude], figures[longitude]) for latitude, longitude in made_of)
        return fields + [place for place in made if place.size]

    def _namesake_fields(self) -> Iterator[FieldEvidence]:
        """A record may have any of the target's fields, unless the run has shown what one of that name means."""
        decided = {field.name for field in self.field_pairs.source_fields} if self.has_learned else set()
        for field in find_fields(self.target):
            holders = np.flatnonzero(field.held)
            sample = field.excerpt(holders[:: len(holders) // _STAND_INS + 1])
            if field.name not in decided and (distances := distances_of(sample, field)):
                decided.add(field.name)
                yield FieldEvidence(f"field {field.name}", distances, spelled=False)

    def _name_rarity(self, features: Features) -> Floats:
        return rarity(*map(features, self.names))

    def _name_vocabulary(self, tokens: Bags) -> tuple[dict[str, int], Floats]:
        vocabulary = numbering()
        return vocabulary, self.name_bags(tokens, vocabulary)[1]


class ShortlistMaterials(Materials):
    """Those of one record and some of the target's `nodes`."""

    def __init__(self, whole: IndexMaterials, query: Query, nodes: Ints) -> None:
        super().__init__(query.record, whole.target.excerpt(nodes), (), _no_embedding, None, (), whole.without)
        self._whole, self.population = whole, whole.population
        self.records = ShortlistRecords(query.vector, whole.records, nodes)
        self.field_pairs = _KnownFieldPairs(whole.fields, query.fields, nodes)

    def find_codes(self) -> tuple[Codes, Codes]:
        """A code such as "1080p" may be rare in the shortlist alone."""
        source, target = (
            replace(codes, holders=np.array([max(counts[code], 1) for code in codes.text], np.int64))
            for codes, counts in zip(super().find_codes(), self._whole.code_holders, strict=True)
        )
        return source, target

    def name_vectors(self, features: Features) -> tuple[csr_array, csr_array]:
        source, target = (unit_rows(features(names), weights=self._whole.name_rarity(features)) for names in self.names)
        return source, target

    def name_bags(self, tokens: Bags, vocabulary: dict[str, int]) -> tuple[list[csr_array], Floats]:
        known, rarities = self._whole.name_vocabulary(tokens)
        return super().name_bags(tokens, vocabulary)[0], rarity_at(rarities, columns_in(known, vocabulary))


class _KnownFieldPairs(FieldPairs):
    def __init__(self, known: list[FieldEvidence], of_record: list[Field], nodes: Ints) -> None:
        self._evidence = {}
        by_name = {(field.name, bool(field.predicates), field.form == "place"): field for field in of_record}
        for evidence in known:
            source, target = evidence.fields
            own = by_name.get((source.name, bool(source.predicates), source.form == "place"))
            if own and target.held[nodes].any():
                excerpt = evidence.for_values(own, nodes)
                self._evidence[excerpt.fields] = excerpt


def _no_embedding() -> tuple[Vectors, Vectors]:
    raise NotImplementedError("a record is not in the graph that was embedded")
