"""Each node's facts in one table: the role that the node plays, and the node or value at the other end."""

from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import (
    Floats,
    Ints,
    Mask,
    joint_keys,
    mask_of,
    number,
    numbering,
    order_by,
    run_starts,
    spans,
    unique_inverse,
)
from autoalign.core.pairs import Pairs
from autoalign.core.sides import on_both
from autoalign.entities.entities import Entities
from autoalign.entities.shared_iris import mentioned_iris

# A role is predicate * FORMS + form. A date or a number also gives rougher values, each in a form of its own.
FORWARD, BACKWARD, VALUE, FORMS = 0, 1, 2, 5
# A value that one node has in more roles, such as an answer from 1 to 5, is shared by chance with nearly any other.
_MOST_ROLES_OF_A_VALUE = 12


@dataclass(frozen=True, eq=False)
class Facts:
    nodes: int
    roles: int
    node: Ints
    role: Ints
    other_end: Ints  # a node, or `nodes` plus the number of a value; both graphs number values alike
    sharers: Floats  # how many nodes have this very fact
    states_type: Mask  # for each role


def gather_facts(source: Entities, target: Entities) -> tuple[Facts, Facts, int]:
    """Both graphs' facts, and the number of values."""
    values = numbering()
    # Within one graph, a neighbour is known to be itself before anything is matched.
    everyone = np.flatnonzero(source.degrees)
    mentioned = Pairs(everyone, everyone) if source is target else mentioned_iris(source, target)
    as_values = number((f"<{target.graph.nodes[node]}>" for node in mentioned.target.tolist()), values)
    left, right = on_both(lambda side, nodes: _facts(side, values, nodes, as_values), (source, target), mentioned.ends)
    return left, right, len(values)


def _facts(side: Entities, values: dict[str, int], mentioned: Ints, as_values: Ints) -> Facts:
    head, predicate, tail = side.graph.edges.T.astype(np.int64)
    value_of = np.zeros(side.size, np.int64)
    value_of[mentioned] = side.size + as_values
    to_mention = mask_of(mentioned, side.size)[tail]
    from_mention = mask_of(mentioned, side.size)[head]
    to_node = ~to_mention | side.described[tail]

    is_name = side.graph.using(side.graph.attributes, side.names.origins)  # names have evidence of their own
    holder, attribute, literal = side.graph.attributes[~is_name].T.astype(np.int64)
    keys = number((key for spellings in side.value_keys for key in spellings), values)
    counts = np.array([len(spellings) for spellings in side.value_keys], np.int64)
    starts = np.cumsum(counts) - counts
    row, key = spans(starts[literal], counts[literal])

    columns = (
        (head[to_node], predicate[to_node] * FORMS + FORWARD, tail[to_node]),
        (head[to_mention], predicate[to_mention] * FORMS + FORWARD, value_of[tail[to_mention]]),
        (tail, predicate * FORMS + BACKWARD, head),
        (tail[from_mention], predicate[from_mention] * FORMS + BACKWARD, value_of[head[from_mention]]),
        (holder[row], attribute[row] * FORMS + VALUE + key - starts[literal[row]], side.size + keys[key]),
    )
    node, role, other_end = (np.concatenate(column) for column in zip(*columns, strict=True))
    order = order_by(node, other_end)
    sizes = np.diff(run_starts(joint_keys(node, other_end)[order]), append=len(order))
    order = order[np.repeat(sizes <= _MOST_ROLES_OF_A_VALUE, sizes) | (other_end[order] < side.size)]
    _, same = unique_inverse(joint_keys(role, other_end))
    sharers = np.bincount(same)
    node, role, other_end = (column[order].astype(np.int32) for column in (node, role, other_end))
    roles = len(side.graph.predicates) * FORMS
    states_type = mask_of(predicate[side.typing] * FORMS + FORWARD, roles)
    return Facts(side.size, roles, node, role, other_end, sharers[same[order]].astype(np.float32), states_type)
