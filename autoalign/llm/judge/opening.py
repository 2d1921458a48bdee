"""Makes the judge that a run's options ask for."""

from autoalign.llm.advisers import ChatModel
from autoalign.llm.cache import Replayer, ReplyCache
from autoalign.llm.judge.judges import ChatJudge, Judge, LocalJudge, ReplayJudge, StubJudge
from autoalign.llm.judge.prompt import JudgePrompt
from autoalign.settings import Settings


def choose_judge(model: ChatModel, settings: Settings) -> Judge:
    """`model` comes from `open_chat`."""
    prompt, cache = JudgePrompt(settings.judge_prompt), ReplyCache(settings.cache_dir)
    if isinstance(model, str):
        return StubJudge(prompt) if model == "stub" else ReplayJudge(Replayer(cache, model.partition(":")[2]), prompt)
    from autoalign.llm.local import LocalChat

    if isinstance(model, LocalChat):
        return LocalJudge(model, prompt, cache)
    return ChatJudge(model, prompt, cache, settings.judge_batch)
