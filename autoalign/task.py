"""Everything that a method starts from. Options are checked before the graphs are read."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from autoalign.errors import AutoAlignError
from autoalign.evidence.protocol import Evidence, Pairs
from autoalign.files import PathLike
from autoalign.graph.entities import Entities
from autoalign.graph.inputs import all_input_files
from autoalign.graph.reading import GraphInput, read_pair
from autoalign.links.known import locate
from autoalign.links.listing import Listing
from autoalign.links.reading import read_decisions
from autoalign.llm.advisers import ChatModel, choose_adviser
from autoalign.llm.prompt import Prompt
from autoalign.matching.rules import Rules, make_rules
from autoalign.pictures.folder import PictureFolder
from autoalign.pictures.vision import VisionModel
from autoalign.schema.types import TypeAlignment, align_types
from autoalign.settings import Settings
from autoalign.vectors.dense import pick_device
from autoalign.vectors.sentences import HubEncoder


class Task:
    def __init__(
        self,
        source: GraphInput,
        target: GraphInput | None,
        settings: Settings,
        llm: ChatModel | None = None,
        known: PathLike | None = None,
        evidence: Sequence[Callable[[Entities, Entities], Evidence]] = (),
    ) -> None:
        pick_device(settings.device)
        skips_evidence = settings.method == "autoalign" or (settings.method == "nmn" and known)
        if skips_evidence and (evidence or settings.images or settings.without or settings.adaptive_weights):
            raise AutoAlignError("--method autoalign, and nmn with --known, take no options of evidence")
        self.settings, self.extra_evidence = settings, evidence
        self.encoder = None if settings.encoder == "none" else HubEncoder(settings.encoder, settings.device)
        self.pictures = None
        if settings.images:
            self.pictures = PictureFolder(settings.images), VisionModel(settings.image_model, settings.device)
        self._adviser, self._prompt = choose_adviser(llm, settings), Prompt(settings.prompt)
        self._known = (read_decisions(known), Path(known)) if known else None
        self.inputs = all_input_files([source, target, known, settings.prompt], settings.format)

        graphs = read_pair(source, target, settings.format, settings.skip_bad_lines)
        for predicate in (*settings.type_predicates, *settings.image_predicates):
            if not any(predicate in graph.predicates for graph in graphs):
                raise AutoAlignError(f"neither graph uses the predicate {predicate}; give its whole IRI")
        self.source, self.target = (Entities(graph, settings.type_predicates) for graph in graphs)
        self.notes: list[str] = []

    @cached_property
    def types(self) -> TypeAlignment:
        aligned = TypeAlignment([], "not aligned by name, as asked")
        if self.settings.type_alignment:
            aligned = align_types(self.source, self.target, self.encoder, self._adviser, self._prompt)
        self.notes.insert(0, f"Types: {aligned.how}.")
        return aligned

    @cached_property
    def rules(self) -> Rules:
        graphs, decided = (self.source.graph, self.target.graph), Listing()
        if self._known:
            decided = locate(self._known[0], *graphs, self._known[1])
            self.notes.append(f"Known: {len(decided.links):,} links accepted, {len(decided.rejected):,} rejected.")
        accepted, rejected = (
            Pairs(*(np.array([graph.node(pair[end]) for pair in pairs], np.int64) for end, graph in enumerate(graphs)))
            for pairs in (decided.links, decided.rejected)
        )
        return make_rules(self.source, self.target, self.settings, accepted, rejected)
