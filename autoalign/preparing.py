"""What a run needs besides its graphs. All of it is opened first, so that a mistake shows before the long work."""

from dataclasses import dataclass

from autoalign.core.dense import Encoder
from autoalign.entities.pictures import PictureEncoder
from autoalign.io.pictures import PictureFolder
from autoalign.llm.advisers import Adviser, CachedModel, ChatModel, choose_adviser, open_chat
from autoalign.llm.judge.dry_run import DryRun
from autoalign.llm.judge.judges import Judge
from autoalign.llm.judge.opening import choose_judge
from autoalign.llm.prompt import Prompt
from autoalign.neural.sentences import HubEncoder
from autoalign.settings import Settings


@dataclass(frozen=True)
class Models:
    encoder: Encoder | None
    adviser: Adviser | None
    judge: Judge | None
    prompt: Prompt
    vision: tuple[PictureFolder, PictureEncoder] | None


def open_models(settings: Settings, llm: ChatModel | Judge | None) -> Models:
    if settings.device.startswith("cuda"):
        from autoalign.neural.device import pick_device

        pick_device(settings.device)
    vision = None
    if settings.images:
        from autoalign.neural.vision import VisionModel

        vision = PictureFolder(settings.images), VisionModel(settings.image_model, settings.device).encode
    encoder = None if settings.encoder == "none" else HubEncoder(settings.encoder, settings.device)
    return Models(encoder, *_open_llm(settings, llm), Prompt(settings.prompt), vision)


def _open_llm(settings: Settings, llm: ChatModel | Judge | None) -> tuple[Adviser | None, Judge | None]:
    """The adviser on types and the judge share one copy of the model."""
    if llm is None or isinstance(llm, Judge):
        return None, llm
    model = open_chat(llm, settings)
    adviser, judge = choose_adviser(model, settings), choose_judge(model, settings)
    if settings.dry_run and isinstance(adviser, CachedModel):
        dry_run = DryRun(adviser, judge)
        return dry_run, dry_run
    return adviser, judge
