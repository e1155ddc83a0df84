"""An OpenAI-compatible endpoint, by default Ollama on this machine: its models, and a client for it."""

import functools
import ipaddress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.settings import OLLAMA_URL

if TYPE_CHECKING:
    import openai

PREFERRED_MODEL = "llama3.1:8b"
_LOOKUP_SECONDS = 5
_EMBEDDER_WORDS = ("embed", "minilm", "bge-", "rerank")  # for endpoints that do not say what a model can do


class EndpointError(RolefitError):
    """The endpoint, or a model on it, cannot be had."""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


class Endpoint:
    def __init__(self, url: str | None) -> None:
        self.url = (url or OLLAMA_URL).rstrip("/")
        self.label = without_password(self.url)
        self.is_local = is_loopback(self.url)
        self.key = (url and setting("OPENAI_API_KEY")) or "none"

    @functools.cached_property
    def models(self) -> list[str]:
        listing = self._get(f"{self.url}/models")
        try:
            return sorted(str(model["id"]) for model in listing["data"] or [])
        except (KeyError, TypeError) as error:
            raise self._not_an_endpoint() from error

    def require(self, model: str) -> str:
        """The endpoint's own name for a model that the user named."""
        if found := next((name for name in (model, f"{model}:latest") if name in self.models), None):
            return found
        raise EndpointError(
            f"{self.label} has no model {model}. Run `ollama pull {model}`, "
            f"or name one that it has: {', '.join(self.models) or 'none'}."
        )

    def choose_chat_model(self) -> str | None:
        """llama3.1:8b, else the first chat model by name. Never one that runs in a cloud."""
        ordered = sorted(self.models, key=lambda name: name != PREFERRED_MODEL)
        return next((name for name in ordered if not self._cloud_host(name) and self._chats(name)), None)

    def destination(self, model: str) -> str | None:
        """Where text for this model goes, if that is off this machine."""
        return self._cloud_host(model) if self.is_local else self.label

    def client(self, timeout: float) -> "openai.OpenAI":
        import openai

        http = openai.DefaultHttpxClient(trust_env=not self.is_local, follow_redirects=False)
        return openai.OpenAI(base_url=self.url, api_key=self.key, timeout=timeout, http_client=http)

    def async_client(self, timeout: float) -> "openai.AsyncOpenAI":
        import openai

        http = openai.DefaultAsyncHttpxClient(trust_env=not self.is_local, follow_redirects=False)
        return openai.AsyncOpenAI(base_url=self.url, api_key=self.key, timeout=timeout, max_retries=0, http_client=http)

    @functools.cached_property
    def _ollama_models(self) -> dict[str, dict[str, Any]]:
        try:
            return {model["name"]: model for model in self._get(self._native("tags"))["models"]}
        except (EndpointError, KeyError, TypeError):  # not Ollama
            return {}

    def _cloud_host(self, model: str) -> str | None:
        if host := self._ollama_models.get(model, {}).get("remote_host"):
            return str(host)
        return "Ollama's cloud" if model.endswith((":cloud", "-cloud")) else None

    def _chats(self, model: str) -> bool:
        if model in self._ollama_models:
            try:
                return "completion" in self._get(self._native("show"), {"model": model})["capabilities"]
            except (EndpointError, KeyError, TypeError):
                pass
        return not any(word in model.lower() for word in _EMBEDDER_WORDS)

    def _native(self, name: str) -> str:
        return f"{self.url.removesuffix('/v1')}/api/{name}"

    def _get(self, url: str, body: object = None) -> Any:
        # Not through openai, which takes most of a second to import: most runs only learn that nothing listens.
        import httpx2

        try:
            reply = httpx2.request(
                "POST" if body else "GET",
                url,
                json=body,
                headers={"Authorization": f"Bearer {self.key}"},
                timeout=_LOOKUP_SECONDS,
                trust_env=not self.is_local,
            )
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise EndpointError(
                f"Nothing answers at {self.label}. Start Ollama with `ollama serve`, or correct --llm-url."
            ) from error
        if reply.status_code in (401, 403):
            raise EndpointError(f"{self.label} refused the key. Name it with --llm-url, and set OPENAI_API_KEY.")
        try:
            return reply.raise_for_status().json()
        except (httpx2.HTTPError, ValueError) as error:
            raise self._not_an_endpoint() from error

    def _not_an_endpoint(self) -> EndpointError:
        return EndpointError(f"{self.label} does not list models as OpenAI does. --llm-url usually ends in /v1.")
