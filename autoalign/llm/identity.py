"""What tells one chat model from another, in a form that is safe to write down."""

from typing import Any
from urllib.parse import urlsplit

from autoalign.errors import AutoAlignError
from autoalign.llm.cache import digest

_NAMES = ("model", "model_name", "model_id")
_ADDRESSES = ("base_url", "openai_api_base", "anthropic_api_url", "azure_endpoint", "endpoint_url")
_SAMPLING = ("temperature", "top_p", "top_k", "seed", "max_tokens", "num_predict", "reasoning_effort", "thinking")
_ROUTING = ("deployment_name", "model_path", "repo_id", "model_kwargs", "extra_body")


def identify(chat: object) -> tuple[str, dict[str, Any]]:
    """The model's name, and the other parameters that decide its reply. What could hold a secret is hashed."""
    model, bound = _unwrapped(chat)
    described = {**model._identifying_params, **vars(model), **bound}
    name = next((given[key] for given in (bound, described) for key in _NAMES if given.get(key)), None)
    parameters = {key: described[key] for key in _SAMPLING if isinstance(described.get(key), int | float | str | dict)}

    # LangChain's OpenAI model leaves it to its client to find an address in the environment.
    of_client = getattr(described.get("root_client"), "base_url", None)
    if address := next((described[key] for key in _ADDRESSES if described.get(key)), of_client):
        parameters["server"] = _server(str(address))

    others = {key: described[key] for key in _ROUTING if described.get(key)}
    others |= {key: value for key, value in bound.items() if key not in (*_NAMES, *_SAMPLING)}
    if others:
        parameters["others"] = digest(others)
    return f"{model._llm_type}:{name if isinstance(name, str) else type(model).__name__}", parameters


def destination(chat: object) -> str:
    """Where a model's requests go, for the user's eyes."""
    name, parameters = identify(chat)
    host = parameters.get("server", "").partition("/")[0]
    official = urlsplit(getattr(chat, "official_url", "")).netloc
    return str(host or official or f"the provider of {name}")


def _unwrapped(chat: Any) -> tuple[Any, dict[str, Any]]:
    """The model inside `bind`, `with_config` and `with_retry`, and the arguments that they bind."""
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables.base import RunnableBindingBase

    bound: dict[str, Any] = {}
    while isinstance(chat, RunnableBindingBase):
        bound = {**chat.kwargs, **bound}
        chat = chat.bound
    if not isinstance(chat, BaseChatModel):  # with fallbacks or alternatives, nobody can say which model replied
        raise AutoAlignError(f"llm must be a name or one LangChain chat model, not {type(chat).__name__}")
    return chat, bound


def _server(address: str) -> str:
    parts = urlsplit(address)
    host, route = parts.netloc.rpartition("@")[2], parts.path.rstrip("/") + parts.query
    return f"{host}/{digest(route)[:8]}" if route else host
