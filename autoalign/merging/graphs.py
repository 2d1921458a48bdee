"""Merges inputs into one graph, in which linked entities have one IRI."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from autoalign.clustering.groups import groups
from autoalign.core.vocabulary import SAME_AS
from autoalign.io.rdf.dataset import Dataset, Quad, Triple
from autoalign.merging.inputs import Input
from autoalign.merging.links import ClusterLinks


@dataclass(frozen=True, eq=False)
class MergedGraph:
    graphs: Sequence[Dataset]
    renamed: Sequence[dict[str, str]]  # for each graph, the IRIs that give way and those that take their place
    aliases: list[tuple[str, str]]  # each IRI that was kept, with one that gave way to it

    def summary(self) -> str:
        sizes = " + ".join(f"{len(graph):,}" for graph in self.graphs)
        return f"{sizes} triples, with {len(self.aliases):,} IRIs unified"

    def quads(self) -> Iterator[Quad]:
        yield from (Quad(Triple(kept, SAME_AS, other)) for kept, other in self.aliases)
        for graph, names in zip(self.graphs, self.renamed, strict=True):
            for quad in graph.quads:
                triple = _renamed(quad.triple, names)
                if triple.predicate != SAME_AS or triple.subject != triple.object:
                    yield Quad(triple, quad.graph)
                elif quad.graph or quad.triple.subject == quad.triple.object:
                    yield quad
                # Otherwise it is a link that the graph already had, and is among the aliases.


def _renamed(triple: Triple, names: dict[str, str]) -> Triple:
    subject, predicate, tail = triple
    if isinstance(tail, Triple):
        tail = _renamed(tail, names)
    elif isinstance(tail, str):
        tail = names.get(tail, tail)
    return Triple(names.get(subject, subject), predicate, tail)


def merge_pair(inputs: Sequence[Input], id_pairs: Sequence[tuple[str, str]]) -> MergedGraph:
    """The union of two graphs, in which linked entities take the first of their IRIs in the source."""
    first, second = inputs
    source, target = first.as_dataset("source"), second.as_dataset("target")
    links = [(first.iri("source", start), second.iri("target", end)) for start, end in id_pairs]
    starts, ends = {start for start, _ in links}, {end for _, end in links}
    # An IRI means the same in both graphs, unless the links give each of its two uses another partner.
    joins = [*links, *((iri, iri) for iri in starts ^ ends if iri in source and iri in target)]
    renamed: tuple[dict[str, str], ...] = {}, {}
    # Each IRI goes by the number of its input and itself, so those of the source sort first.
    for group in groups((f"0{start}", f"1{end}") for start, end in joins):
        for member in group:
            renamed[int(member[0])][member[1:]] = group[0][1:]
    aliases = {(name, iri) for iri, name in (renamed[1] | renamed[0]).items() if name != iri}
    return MergedGraph((source, target), renamed, sorted(aliases))


def merge_clusters(inputs: Sequence[Input], links: ClusterLinks) -> MergedGraph:
    """The union of the graphs, in which each cluster takes the first of its IRIs in the first input that has any."""
    spaces = [quote(member.name, safe="") for member in links.roster.members]
    places = defaultdict(list)
    for entity, input, id in links.entities():
        places[entity].append((input, inputs[input].iri(spaces[input], id)))

    renamed: list[dict[str, str]] = [{} for _ in inputs]
    for group in groups(links.links):
        members = sorted(place for entity in group for place in places[entity])
        for input, iri in members:
            renamed[input][iri] = members[0][1]
    aliases = {(kept, iri) for names in renamed for iri, kept in names.items() if kept != iri}
    return MergedGraph(list(map(Input.as_dataset, inputs, spaces)), renamed, sorted(aliases))
