"""Given, middle and family names, put together."""

import numpy as np

from autoalign.core.arrays import Ints, Mask, find, joint_keys, take
from autoalign.core.graph import Graph
from autoalign.core.text import term_name
from autoalign.entities.predicates import Naming
from autoalign.entities.triples import firsts, join


def part_kinds(graph: Graph, rows: Ints, kinds: Ints) -> Ints:
    """The `Naming` of each predicate. A "name" is the given name if it hardly ever contains the node's "surname"."""
    families = rows[kinds[rows[:, 1]] == Naming.FAMILY]
    if not len(families) or Naming.GIVEN in kinds:
        return kinds
    kinds = kinds.copy()
    for predicate in (at for at, iri in enumerate(graph.predicates) if term_name(iri) == "name"):
        names = rows[rows[:, 1] == predicate]
        name, family = join(names[:, 0], families[:, 0])
        both = zip(names[name, 2].tolist(), families[family, 2].tolist(), strict=True)
        holding = sum(graph.values[part].casefold() in graph.values[whole].casefold() for whole, part in both)
        if holding < len(name) / 10 and len(name) > len(names) / 2:
            kinds[predicate] = Naming.GIVEN
    return kinds


def whole_names(graph: Graph, parts: Ints, kinds: Ints, language_of: Ints, has_label: Mask) -> tuple[Ints, list[str]]:
    """The row of each name's last part, and the name. A lone part is a name only if the node has no label."""
    given, middle, family = (parts[kinds[parts[:, 1]] == kind] for kind in (Naming.GIVEN, Naming.MIDDLE, Naming.FAMILY))
    first, last = _together(given, family, language_of)
    lone = np.concatenate([given[~np.isin(given[:, 0], family[:, 0])], family[~np.isin(family[:, 0], given[:, 0])]])
    lone = lone[~has_label[lone[:, 0]]]

    middle = middle[firsts(middle[:, 0])]
    middle_names = [*graph.texts(middle), ""]
    between = take(middle_names, find(middle[:, 0], first[:, 0]))
    words = zip(graph.texts(first), between, graph.texts(last), strict=True)
    return np.concatenate([last, lone]), [" ".join(filter(None, name)) for name in words] + graph.texts(lone)


def _together(given: Ints, family: Ints, language_of: Ints) -> tuple[Ints, Ints]:
    """Each family name with the node's given names in its language, or else with the first given name."""
    keys = (joint_keys(rows[:, 0], language_of[rows[:, 2]]) for rows in (family, given))
    last, first = join(*keys)
    left_over = np.delete(family, last, axis=0)
    fallback = find(given[:, 0], left_over[:, 0])
    found = fallback >= 0
    return given[np.append(first, fallback[found])], np.concatenate([family[last], left_over[found]])
