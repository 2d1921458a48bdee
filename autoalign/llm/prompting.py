"""What every use of a chat model needs: opening it, reading a prompt file, and reading replies."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any, Union

from autoalign.errors import AutoAlignError
from autoalign.io.streams import open_text
from autoalign.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage

ChatModel = Union[str, "BaseChatModel"]

# HTTP statuses with which a server may reject one request for its text, as a content filter does
INPUT_REJECTED = (400, 403, 413, 422)

_CUT_OFF = "the reply was cut off; --max-tokens raises the limit, which thinking counts against"
_FAILED_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens"), _CUT_OFF),
    **dict.fromkeys(("model_context_window_exceeded", "pause_turn"), "the reply was cut off"),
    **dict.fromkeys(("refusal", "content_filter", "safety"), "the model refused"),
}
_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_REASONING_ENDS = re.compile(rf"</{_TAG}>|\[/THINK\]|<\|channel\|>final<\|message\|>", re.IGNORECASE)
_REASONING_BEGINS = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel\|>analysis", re.IGNORECASE)


class UnusableReply(AutoAlignError):
    """The reply is no answer. It is never cached, and never taken to mean "no pairs"."""


def open_chat(llm: ChatModel, settings: Settings) -> ChatModel:
    """The chat model that `--llm` names. "stub" and "replay" need none, and are returned as they are."""
    if not isinstance(llm, str):
        return llm
    provider, _, model = llm.partition(":")
    if llm == "stub" or provider == "replay":
        return llm
    limit: dict[str, Any] = {"max_tokens": settings.max_tokens} if settings.max_tokens else {}
    if model and provider == "local":
        from autoalign.llm.chat import LocalChat

        return LocalChat(model=model, device=settings.device, **limit)
    if model and provider in ("anthropic", "openai"):
        from autoalign.llm.hosted import AnthropicChat, OpenAIChat

        hosted = AnthropicChat if provider == "anthropic" else OpenAIChat
        chat = hosted.at(settings.base_url, model, **limit)
        if not (settings.base_url or settings.dry_run):
            chat.require_key()  # now, before the graphs are read
        return chat
    raise AutoAlignError(f"unknown --llm {llm}: use anthropic:MODEL, openai:MODEL, local:HF_MODEL, stub or replay")


def read_template(path: str | None, built_in: str, placeholders: Sequence[str]) -> Template:
    """The user's prompt file, or else the built-in one of this name."""
    if path is None:
        text = files("autoalign.prompts").joinpath(built_in).read_text(encoding="utf-8")
    else:
        with open_text(Path(path)) as stream:
            text = stream.read()
    template = Template(text.strip())
    for name in placeholders:
        if name not in template.get_identifiers():
            raise AutoAlignError(f"{path}: the prompt lacks the placeholder ${name}")
    return template


def finished_text(reply: "BaseMessage") -> str:
    """The text of a reply that was neither cut off nor refused."""
    for key in ("finish_reason", "stop_reason", "done_reason"):
        if failure := _FAILED_ENDINGS.get(str(reply.response_metadata.get(key)).lower()):
            raise UnusableReply(failure)
    return reply.text


def without_reasoning(reply: str) -> str:
    """The text after the last closing tag of reasoning. The opening tag may be part of the chat template."""
    after_the_last = _REASONING_ENDS.split(reply)[-1]
    return _REASONING_BEGINS.split(after_the_last)[0].strip()
