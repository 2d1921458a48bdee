"""One table out of two."""

from collections import defaultdict
from collections.abc import Sequence

from autoalign.io.tables.rows import Named
from autoalign.io.tables.writing import Texts


def join_tables(source: Named, target: Named, links: Sequence[tuple[str, str]]) -> Texts:
    """Each source row beside each of its partners, then the target rows that have none. Cells are as they were read."""
    partners = defaultdict(list)
    for start, end in links:
        partners[start].append(end)
    linked = {end for _, end in links}
    pairs: list[tuple[str | None, str | None]] = []
    for start in dict.fromkeys(source.ids):
        pairs += [(start, end) for end in partners[start]] or [(start, None)]
    pairs += [(None, end) for end in dict.fromkeys(target.ids) if end not in linked]
    starts, ends = zip(*pairs, strict=True)
    return {**_columns(source, "source", starts), **_columns(target, "target", ends)}


def _columns(side: Named, prefix: str, ids: Sequence[str | None]) -> Texts:
    row_of = {name: row for row, name in enumerate(side.ids)}
    columns = {} if side.id_column else {"id": side.ids}
    columns |= {name: side.table.texts(name) for name in side.table.columns}
    return {
        f"{prefix}_{name}": [None if row is None else texts[row_of[row]] or None for row in ids]
        for name, texts in columns.items()
    }
