"""What the entities of several inputs are called, given that two tables may use one id for different rows."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from autoalign.entities.shared_iris import is_global
from autoalign.errors import AutoAlignError


@dataclass(frozen=True, eq=False)
class Member:
    """One input."""

    name: str
    ids: Collection[str]
    is_table: bool

    def qualified(self, id: str) -> str:
        return f"{self.name}#{id}"

    def is_local(self, id: str) -> bool:
        """Whether the id would mean something else in another input."""
        return self.is_table or not is_global(id)


class Roster:
    """An entity is called by its id, or by "INPUT#ID" where any of its input's ids would be ambiguous."""

    def __init__(self, members: Sequence[Member], is_ambiguous: Sequence[bool] | None = None) -> None:
        """Members that list only some of their ids need to be told which of them `is_ambiguous`."""
        self.members, self._is_ambiguous = members, is_ambiguous or _ambiguous(members)

    def entity(self, input: int, id: str) -> str:
        member = self.members[input]
        return member.qualified(id) if self._is_ambiguous[input] and member.is_local(id) else id

    def meant_by(self, spelling: str) -> list[str]:
        """Both spellings are understood, so that a file of links outlives the coming of another input."""
        found = self._meanings.get(spelling, [])
        return [spelling] if spelling in found else found

    @cached_property
    def _meanings(self) -> dict[str, list[str]]:
        meanings = defaultdict(list)
        for input, member in enumerate(self.members):
            for id in member.ids:
                for spelling in (id, member.qualified(id)):
                    meanings[spelling].append(self.entity(input, id))
        return meanings


def _ambiguous(members: Sequence[Member]) -> list[bool]:
    uses = Counter(chain.from_iterable(member.ids for member in members))
    if any("#" in id for id in uses):  # only such an id can pass for a qualified one
        uses.update(member.qualified(id) for member in members for id in member.ids)
    repeated = {id for id, count in uses.items() if count > 1}
    return [any(map(member.is_local, repeated.intersection(member.ids))) for member in members]


def input_names(inputs: Sequence[object]) -> list[str]:
    """A file's name, with as many of its folders as tell it from the others. What is no file has its position."""
    paths = {
        at: Path(os.path.normpath(Path(given).absolute()))
        for at, given in enumerate(inputs)
        if isinstance(given, str | os.PathLike)
    }
    for path, count in Counter(path.resolve() for path in paths.values()).items():
        if count > 1:
            raise AutoAlignError(f"{path} is given twice; once is enough to find its duplicates")

    def shortest(path: Path) -> str:
        length = 1
        while any(other != path and other.parts[-length:] == path.parts[-length:] for other in paths.values()):
            length += 1
        return "/".join(path.parts[-length:])

    return [shortest(paths[at]) if at in paths else str(at + 1) for at in range(len(inputs))]
