"""What the graphs work with: the settings, the store, the file server and the models."""

import asyncio
import contextlib
import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from rolefit.agent.files import FileAccess
from rolefit.agent.observer import Observer
from rolefit.agent.remote_stages import stage_servers
from rolefit.agent.workers import MatcherConfig
from rolefit.disclosure import Disclosure
from rolefit.endpoint import Endpoint, EndpointError, is_loopback, without_password
from rolefit.hashing import digest
from rolefit.index.index import SearchIndex
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.judges.protocol import ModelJudge
from rolefit.matching import SCORING_VERSION
from rolefit.matching.matcher import Matcher
from rolefit.matching.stages import LocalStages, Stages
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.processes.pool import WorkerPool
from rolefit.retrieval.embedders import Choice, choose_embedder
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors
from rolefit.settings import Settings
from rolefit.store import Store

if TYPE_CHECKING:
    from rolefit.judges.llm.chat import Chat


@dataclasses.dataclass(frozen=True)
class Models:
    """All that the built-in judge needs."""

    vectors: Vectors | None
    local: LocalStages
    stages: Stages
    index: SearchIndex
    fingerprint: str
    """Changes with any setting that can change a built-in verdict."""
    fallback: str | None
    config: MatcherConfig | None
    """None with an endpoint's embedder, where more processes would only wait for it."""


class BuiltIn(NamedTuple):
    stages: LocalStages
    vectors: Vectors | None
    choice: Choice
    fingerprint: str
    config: MatcherConfig | None


def make_stages(settings: Settings, store: Store, say: Callable[[str], None]) -> BuiltIn:
    """The stages in this process. May download the embedder."""
    vocabulary = load_vocabulary(settings.vocabulary)
    choice = choose_embedder(settings.embeddings, Endpoint(settings.llm_url), say)
    if choice.fallback:
        say(choice.fallback)
    vectors = Vectors(choice.embedder, store.vectors) if choice.embedder else None
    fingerprint = digest(SCORING_VERSION, vectors and vectors.name, vocabulary.digest, f"{settings.as_of:%Y-%m}")
    config = None
    if choice.embedder is None or isinstance(choice.embedder, LocalEmbedder):
        config = MatcherConfig(store.folder, bool(vectors), settings.vocabulary, vocabulary.digest, settings.as_of)
    return BuiltIn(
        LocalStages(Matcher(vectors, vocabulary, settings.as_of, store.readings)), vectors, choice, fingerprint, config
    )


class Workspace:
    """The models are made at first use, since many commands need none, and are closed with `stack`."""

    def __init__(
        self, settings: Settings, store: Store, files: FileAccess, observer: Observer, stack: contextlib.AsyncExitStack
    ) -> None:
        self.settings = settings
        self.store = store
        self.files = files
        self.observer = observer
        self.started_workers: list[WorkerPool] = []
        """Those with a head start, which the next ranking takes over."""
        self._stack = stack
        self._making = asyncio.Lock()
        self._models: Models | None = None
        self._chat: list[Chat | None] = []

    async def models(self) -> Models:
        async with self._making:
            self._models = self._models or await self._make_models()
        return self._models

    async def chat(self) -> "Chat | None":
        """The chat model that the settings choose, if any."""
        async with self._making:
            self._chat = self._chat or [await self._make_chat()]
        return self._chat[0]

    async def llm(self) -> ModelJudge | None:
        """The judge that gives a second opinion. Each call gives an endpoint that was failing another chance."""
        if (chat := await self.chat()) is None:
            return None
        from rolefit.judges.llm.judge import LLMJudge

        chat.try_again()
        return LLMJudge(chat, self.store.verdicts, self.store.replies, self.settings.as_of)

    async def _make_models(self) -> Models:
        settings, say = self.settings, self.observer.notice
        local, vectors, choice, fingerprint, config = await asyncio.to_thread(make_stages, settings, self.store, say)
        self._stack.callback(local.close)
        stages: Stages = local
        if settings.stages == "servers":
            resolved = dataclasses.replace(settings, embeddings=choice.setting)  # so that none falls back on its own
            stages = await self._stack.enter_async_context(stage_servers(resolved))
            say("Started a server for each stage.")
        if vectors and (url := settings.chroma_url) and not is_loopback(url):
            where = without_password(url)
            say(Disclosure(f"Vectors of resume text will leave this machine: they go to Chroma at {where}."))
        index = SearchIndex(self.store, vectors, settings.chroma_url)
        self._stack.callback(index.close)
        return Models(vectors, local, stages, index, fingerprint, choice.fallback, config)

    async def _make_chat(self) -> "Chat | None":
        settings, say = self.settings, self.observer.notice
        if settings.llm == "off":
            return None
        try:
            model = await asyncio.to_thread(choose_chat_model, settings)
            from rolefit.judges.llm.chat import open_chat

            task = "give a second opinion" + " (--llm off does without it)" * (settings.llm == "auto")
            chat = await self._stack.enter_async_context(open_chat(model, task, say))
        except EndpointError as error:
            if settings.llm != "auto":
                raise
            say(f"Using the built-in judge alone, since a chat model is optional. {error}")
            return None
        if model.caution:
            say(model.caution)
        return chat
