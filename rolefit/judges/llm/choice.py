"""The chat model that the settings choose, and what is known of it before the first call."""

import functools
import re
from typing import Any

from rolefit.endpoint import Endpoint, EndpointError, NothingAnswers
from rolefit.environment import setting
from rolefit.settings import LEAST_CONTEXT, OPENAI_URL, Settings

_OPENAI_MODEL = "gpt-6.2-sol"
_PREFERRED = ("llama3.1:8b", _OPENAI_MODEL)
_SMALL = 7e9
"""A model with fewer parameters is called small."""
_HOSTED_CONCURRENCY = 4
# Where an endpoint states no context. A local server may cut a long prompt in silence, and a hosted one refuses it.
_LOCAL_CONTEXT, _HOSTED_CONTEXT = 4096, 128_000
_HOSTED_FAMILY = re.compile(r"(?:^|/)(?:gpt-[4-9]|chatgpt|o\d\b|claude|gemini)", re.IGNORECASE)
_NOT_FOR_CHAT = re.compile(
    r"embed|minilm|bge-|rerank|moderation|guard"  # give vectors or classes
    r"|babbage|davinci|curie|\bada\b|turbo-instruct|[-:_](?:base|text|pt)(?![a-z])"  # only continue a text
    r"|whisper|tts|transcribe|audio|realtime|dall-e|image|sora"  # sound and pictures
    r"|codex|computer-use|search",  # work only with tools
    re.IGNORECASE,
)
_SIZE = re.compile(r"(?<![\d.])(?:(?P<experts>\d+)x)?(?P<size>\d+(?:\.\d+)?)(?P<unit>[mbt])(?![a-z\d])")
_TRIAL = {"messages": [{"role": "user", "content": "Say OK."}], "max_tokens": 1, "store": False}


class ChatModel:
    """A model on an endpoint. Its properties may ask the endpoint, and so block."""

    def __init__(self, endpoint: Endpoint, name: str, settings: Settings) -> None:
        self.endpoint, self.name, self.settings = endpoint, name, settings
        self.label = f"{name} at {endpoint.label}"

    @functools.cached_property
    def is_hosted(self) -> bool:
        """False for one machine's own model, where more calls at once would only queue up against their deadlines."""
        if self._details is not None:
            return bool(self.endpoint.cloud_host(self.name))
        return not self.endpoint.is_local or bool(_HOSTED_FAMILY.search(self.name))

    @property
    def concurrency(self) -> int:
        return self.settings.llm_concurrency or (_HOSTED_CONCURRENCY if self.is_hosted else 1)

    @functools.cached_property
    def context(self) -> int:
        """The tokens of one call, reply included. Asking Ollama for them loads the model."""
        tokens = self.settings.llm_context or self.endpoint.context(self.name, self.settings.llm_timeout)
        if tokens and tokens < LEAST_CONTEXT:
            raise EndpointError(
                f"{self.label} has a context of {tokens:,} tokens, and rolefit needs {LEAST_CONTEXT:,}. "
                "Raise it on the endpoint, or choose another model with --llm."
            )
        return tokens or (_HOSTED_CONTEXT if self.is_hosted else _LOCAL_CONTEXT)

    @functools.cached_property
    def parameters(self) -> float | None:
        """The model's size, as Ollama gives it or as its name does."""
        stated = ((self._details or {}).get("details") or {}).get("parameter_size") or self.name
        if not (found := _SIZE.search(str(stated).lower())):
            return None
        return int(found["experts"] or 1) * float(found["size"]) * {"m": 1e6, "b": 1e9, "t": 1e12}[found["unit"]]

    @property
    def is_small(self) -> bool:
        return (self.parameters or _SMALL) < _SMALL and not _HOSTED_FAMILY.search(self.name)

    @functools.cached_property
    def caution(self) -> str | None:
        """What whoever reads a ranking should know of a model that may judge worse than the built-in judge."""
        if self.is_small:
            what = "is a small model"
        elif self.settings.llm == "auto" and not self.parameters and not _HOSTED_FAMILY.search(self.name):
            what = "was chosen automatically, may be a small model"
        else:
            return None
        return (
            f"{self.name} {what}, and its verdicts can change the order. The small models that were measured judge "
            f"worse than the built-in judge. {self.how_to_measure} --llm off does without it."
        )

    @property
    def how_to_measure(self) -> str:
        url = self.settings.llm_url and ("openai" if self.endpoint.url == OPENAI_URL else self.endpoint.label)
        flags = f"--llm {self.name}" + (f" --llm-url {url}" if url else "")
        return f"`rolefit eval verdicts {flags}` tells whether it beats the built-in judge."

    @property
    def chats(self) -> bool:
        abilities = (self._details or {}).get("capabilities") or ["completion"]
        return "completion" in abilities and not _NOT_FOR_CHAT.search(self.name)

    @functools.cached_property
    def _details(self) -> dict[str, Any] | None:
        return self.endpoint.ollama_details(self.name)


def choose_chat_model(settings: Settings) -> ChatModel:
    """Return the model that --llm and --llm-url name, or raise an EndpointError that says why there is none."""
    if settings.llm == "off":
        raise EndpointError("--llm is off. Name a chat model with --llm MODEL, or let --llm auto find one.")
    endpoint = Endpoint(settings.llm_url)
    try:
        if settings.llm == "auto":
            return _best(endpoint, settings)
        return ChatModel(endpoint, endpoint.require(settings.llm, "chat/completions", _TRIAL), settings)
    except EndpointError as error:
        if settings.llm_url:
            raise
        absent = settings.llm == "auto" and isinstance(error, NothingAnswers)
        why = "Ollama is not running; `ollama serve` starts it." if absent else str(error)
        raise EndpointError(why + _openai_hint(settings.llm)) from error


def _best(endpoint: Endpoint, settings: Settings) -> ChatModel:
    """A preferred model, else the first by name that is not small, else a small one. Never one of Ollama's cloud."""
    names = [name for name in _PREFERRED if name in endpoint.models] + sorted(endpoint.models)
    names.sort(key=lambda name: bool(endpoint.models[name].get("shutdown_date")))  # those being retired go last
    small = None
    for model in (ChatModel(endpoint, name, settings) for name in names if not endpoint.cloud_host(name)):
        if model.chats and not model.is_small:
            return model
        if model.chats and (small is None or (model.parameters or 0) > (small.parameters or 0)):
            small = model
    if small is None:
        remedy = f"Run `ollama pull {_PREFERRED[0]}`, or name a model with --llm."
        raise EndpointError(f"{endpoint.label} has no local chat model. {remedy}")
    return small


def _openai_hint(wanted: str) -> str:
    if _HOSTED_FAMILY.search(wanted):
        return " If it is OpenAI's, add --llm-url openai, which sends resume text there."
    if setting("OPENAI_API_KEY"):
        flags = f"--llm {_OPENAI_MODEL} --llm-url openai"
        return f" OPENAI_API_KEY is set, but nothing goes to OpenAI unless you add {flags}."
    return ""
