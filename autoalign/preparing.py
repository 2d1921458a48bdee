"""Opens the models of a run. This comes before reading, so that a wrong option fails before the long work."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from autoalign.core.background import Worker
from autoalign.core.dense import Encoder
from autoalign.entities.pictures import PictureEncoder
from autoalign.io.pictures import PictureFolder
from autoalign.llm.dry_run import DryRun
from autoalign.llm.judge.judges import Judge, open_judge
from autoalign.llm.prompting import ChatModel, open_chat
from autoalign.llm.type_matching import ChatTypeMatcher, TypeMatcher, TypePrompt, open_type_matcher
from autoalign.neural.sentences import HubEncoder, NoDefaultEncoder
from autoalign.settings import Settings

Result = TypeVar("Result")

_log = logging.getLogger("autoalign")


@dataclass
class Models:
    encoder: Encoder | None
    type_matcher: TypeMatcher | None
    judge: Judge | None
    prompt: TypePrompt
    vision: tuple[PictureFolder, PictureEncoder] | None
    trainer: Worker = field(default_factory=Worker)  # the process that trains the embedding of large graphs
    notes: list[str] = field(default_factory=list)

    def run(self, stage: Callable[..., Result], *arguments: Any) -> Result:
        """Runs a stage that uses these models. If it needs the default encoder offline, it is run again without."""
        try:
            return stage(*arguments)
        except NoDefaultEncoder as error:
            _log.warning("going on as with --encoder none: %s", error)
            self.notes.append("The sentence encoder could not be loaded, so translations and synonyms may be missed.")
            self.encoder = None
            return stage(*arguments)


def open_models(settings: Settings, llm: ChatModel | Judge | None) -> Models:
    if settings.device.startswith("cuda"):
        from autoalign.neural.device import pick_device

        pick_device(settings.device)
    vision = None
    if settings.images:
        from autoalign.neural.vision import VisionModel

        vision = PictureFolder(settings.images), VisionModel(settings.image_model, settings.device).encode
    encoder = None if settings.encoder == "none" else HubEncoder(settings.encoder, settings.device)
    return Models(encoder, *_open_llm(settings, llm), TypePrompt(settings.prompt), vision)


def _open_llm(settings: Settings, llm: ChatModel | Judge | None) -> tuple[TypeMatcher | None, Judge | None]:
    """The type matcher and the judge share one copy of the model."""
    if llm is None or isinstance(llm, Judge):
        return None, llm
    model = open_chat(llm, settings)
    type_matcher, judge = open_type_matcher(model, settings), open_judge(model, settings)
    if settings.dry_run and isinstance(type_matcher, ChatTypeMatcher):
        dry_run = DryRun(type_matcher, judge)
        return dry_run, dry_run
    return type_matcher, judge
