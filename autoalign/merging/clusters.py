"""One graph or one table in which each cluster is one entity."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from autoalign.clustering.groups import clusters_of, groups
from autoalign.clustering.roster import Member, Roster
from autoalign.io.links.listing import Listing
from autoalign.io.rdf.dataset import Dataset
from autoalign.io.tables.rows import Named, row_iri
from autoalign.io.tables.table import column_names
from autoalign.io.tables.writing import Texts
from autoalign.merging.graphs import Merged

Links = Sequence[tuple[str, str]]
Input = Named | Dataset


def roster_of(inputs: Sequence[Input], names: Sequence[str], listing: Listing) -> Roster:
    """Of a graph's entities, only those that the listing speaks of matter."""
    spellings = {end for pair in (*listing.links, *listing.rejected) for end in pair}

    def member(name: str, input: Input) -> Member:
        if isinstance(input, Named):
            return Member(name, dict.fromkeys(input.ids), is_table=True)
        ids = spellings | {spelling.removeprefix(f"{name}#") for spelling in spellings}
        return Member(name, sorted(id for id in ids if id in input), is_table=False)

    return Roster(list(map(member, names, inputs)))


def needs_clusters(listing: Listing, roster: Roster) -> bool:
    """Whether the links among two inputs are something else than links from the one to the other."""
    source, target = (set(member.ids) for member in roster.members)
    if any(len(roster.meant_by(end)) > 1 for link in listing.links for end in link):
        return False
    return any(
        not (start in source and end in target) and not (start in target and end in source)
        for start, end in listing.links
        if roster.meant_by(start) and roster.meant_by(end)
    )


def merge_clusters(inputs: Sequence[Input], roster: Roster, links: Links) -> Merged:
    """Each cluster takes the first of its IRIs in the first input that has any."""
    spaces = [quote(member.name, safe="") for member in roster.members]
    graphs = [one.dataset(space) if isinstance(one, Named) else one for one, space in zip(inputs, spaces, strict=True)]
    places = defaultdict(list)
    for entity, input, id in _entities(roster):
        places[entity].append((input, row_iri(spaces[input], id) if roster.members[input].is_table else id))

    renamed: list[dict[str, str]] = [{} for _ in inputs]
    for group in groups(links):
        members = sorted(place for entity in group for place in places[entity])
        for input, iri in members:
            renamed[input][iri] = members[0][1]
    aliases = {(kept, iri) for names in renamed for iri, kept in names.items() if kept != iri}
    return Merged(graphs, renamed, sorted(aliases))


def fuse_rows(tables: Sequence[Named], roster: Roster, links: Links) -> Texts:
    """A row for each cluster. A cell lists the different values that its rows have in the columns of that name."""
    clusters = clusters_of(links, (entity for entity, _, _ in _entities(roster)))
    cluster_of = {entity: at for at, cluster in enumerate(clusters) for entity in cluster}
    values: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in clusters])
    for input, named in enumerate(tables):
        places = [cluster_of[roster.entity(input, id)] for id in named.ids]
        for name in (name for name in named.table.columns if name != named.id_column):
            for at, text in zip(places, named.table.texts(name), strict=True):
                values[name][at].append(text)
    columns = [[[str(at + 1)] for at in range(len(clusters))], clusters, *values.values()]
    return {
        name: ["; ".join(dict.fromkeys(filter(None, texts))) or None for texts in column]
        for name, column in zip(column_names(["cluster", "entities", *values]), columns, strict=True)
    }


def _entities(roster: Roster) -> Iterator[tuple[str, int, str]]:
    """Each with its input and its id there."""
    return ((roster.entity(at, id), at, id) for at, member in enumerate(roster.members) for id in member.ids)
