"""What a run needs besides its graphs. All of it is opened first, so that a mistake shows before the long work."""

from dataclasses import dataclass

from autoalign.core.dense import Encoder
from autoalign.describing.pictures import PictureEncoder
from autoalign.llm.advisers import Adviser, ChatModel, choose_adviser
from autoalign.llm.prompt import Prompt
from autoalign.neural.sentences import HubEncoder
from autoalign.reading.pictures import PictureFolder
from autoalign.settings import Settings


@dataclass(frozen=True)
class Models:
    encoder: Encoder | None
    adviser: Adviser | None
    prompt: Prompt
    vision: tuple[PictureFolder, PictureEncoder] | None


def open_models(settings: Settings, llm: ChatModel | None) -> Models:
    if settings.device.startswith("cuda"):
        from autoalign.neural.device import pick_device

        pick_device(settings.device)
    vision = None
    if settings.images:
        from autoalign.neural.vision import VisionModel

        vision = PictureFolder(settings.images), VisionModel(settings.image_model, settings.device).encode
    encoder = None if settings.encoder == "none" else HubEncoder(settings.encoder, settings.device)
    return Models(encoder, choose_adviser(llm, settings), Prompt(settings.prompt), vision)
