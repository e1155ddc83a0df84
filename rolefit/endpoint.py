"""An OpenAI-compatible endpoint, by default Ollama on this machine: what it says of its models, and a client for it."""

import contextlib
import functools
import ipaddress
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.settings import OLLAMA_URL, OPENAI, OPENAI_URL
from rolefit.text import clip

if TYPE_CHECKING:
    import httpx2
    import openai

_LOOKUP_SECONDS = 20
_TRIAL_SECONDS = 60
_CONTEXT_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")
"""What the lists of vLLM, OpenRouter, Groq and Mistral call a model's context."""
_NO_SUCH_MODEL = re.compile(r"not found|not exist|(?:invalid|unknown|no such|not a valid) model", re.IGNORECASE)


class EndpointError(RolefitError):
    """The endpoint, or a model on it, cannot be had."""


class NothingAnswers(EndpointError):
    """Nothing listens at the endpoint's address."""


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
    """Making one connects to nothing. Its lookups block, and none of them sends a document's text."""

    def __init__(self, url: str | None) -> None:
        self.url = (OPENAI_URL if url == OPENAI else url or OLLAMA_URL).rstrip("/")
        self.label = without_password(self.url)
        self.is_local = is_loopback(self.url)
        self._key = setting("OPENAI_API_KEY") if url else None

    @functools.cached_property
    def models(self) -> dict[str, dict[str, Any]]:
        """The entries of the endpoint's list, by name."""
        reply = self._request(f"{self.url}/models")
        if reply.status_code in (401, 403):
            raise self._key_refused(reply)
        try:
            return {str(model["id"]): model for model in reply.json()["data"] or []}
        except (ValueError, KeyError, TypeError) as error:
            if reply.status_code == 429 or reply.is_server_error:
                raise EndpointError(f"{self.label} answered with {self.describe(reply)}") from error
            advice = "--llm-url usually ends in /v1."
            raise EndpointError(f"{self.label} does not list models as OpenAI does. {advice}") from error

    def require(self, model: str, path: str, trial: dict[str, object]) -> str:
        """Return the endpoint's own name for a model that the user named.

        Azure lists no deployments, and a gateway may list nothing. So an unlisted name is tried with `trial` at `path`.
        """
        try:
            if listed := next((name for name in (model, f"{model}:latest") if name in self.models), None):
                return listed
            others = f"name one that it lists: {clip(', '.join(sorted(self.models)), 400) or 'none'}."
        except NothingAnswers:
            raise
        except EndpointError as error:
            others = f"correct --llm-url. {error}"
        reply = self._request(f"{self.url}/{path}", {"model": model, **trial}, _TRIAL_SECONDS)
        if reply.status_code == 401:
            raise self._key_refused(reply)
        answer = self.describe(reply)
        # A complaint about a parameter, or a rate limit, shows that the model is there.
        if reply.is_success or (reply.status_code in (400, 422, 429) and not _NO_SUCH_MODEL.search(answer)):
            return model
        remedy = f"Run `ollama pull {model}`" if self._ollama_models is not None else "Check the name"
        raise EndpointError(f"{self.label} has no model {model} ({answer}). {remedy}, or {others}")

    def destination(self, model: str) -> str | None:
        """Where text for this model goes, if that is off this machine."""
        return self.cloud_host(model) if self.is_local else self.label

    def cloud_host(self, model: str) -> str | None:
        """Where Ollama sends the calls to one of its cloud models."""
        if host := (self._ollama_models or {}).get(model, {}).get("remote_host"):
            return str(host)
        return "Ollama's cloud" if model.endswith((":cloud", "-cloud")) else None

    def ollama_details(self, model: str) -> dict[str, Any] | None:
        """What Ollama says of a model, or None if this is not Ollama."""
        return self._ollama("show", {"model": model}) if model in (self._ollama_models or {}) else None

    def context(self, model: str, wait: float) -> int | None:
        """The tokens that one call to the model may take, if the endpoint says so."""
        stated = [self._listed(model).get(field) for field in _CONTEXT_FIELDS]
        if model in (self._ollama_models or {}) and not self.cloud_host(model):
            # Ollama's is not the model's own, and shows only once the model is loaded, which an empty prompt does.
            self._ollama("generate", {"model": model}, wait)
            running = self._ollama("ps").get("models") or []
            stated = [each.get("context_length") for each in running if each.get("name") == model]
        return next((each for each in stated if isinstance(each, int) and each > 0), None)

    def describe(self, reply: "httpx2.Response") -> str:
        """A failed reply's status, with the server's own message."""
        return f"error {reply.status_code}: {self.message(reply)}".removesuffix(": ")

    def message(self, reply: "httpx2.Response") -> str:
        """The message in an error's body, in any of the shapes that servers give it, and never with the key."""
        try:
            body = reply.json()
        except ValueError:
            body = re.sub(r"<[^<>]*>", " ", reply.text[:2000])
        while body and isinstance(body, dict | list):
            body = body[0] if isinstance(body, list) else _message_in(body)
        text = str(body or "")
        return clip(text.replace(self._key, "[the key]") if self._key and len(self._key) > 5 else text, 400).rstrip(".")

    def client(self, timeout: float) -> "openai.OpenAI":
        import openai

        http = openai.DefaultHttpxClient(trust_env=not self.is_local, follow_redirects=False)
        return openai.OpenAI(base_url=self.url, api_key=self._key or "none", timeout=timeout, http_client=http)

    def async_client(self) -> "openai.AsyncOpenAI":
        """A client with no time-out and no retries, which `Chat` has for all its calls together."""
        import openai

        http = openai.DefaultAsyncHttpxClient(trust_env=not self.is_local, follow_redirects=False)
        key = self._key or "none"
        return openai.AsyncOpenAI(base_url=self.url, api_key=key, timeout=None, max_retries=0, http_client=http)

    def _listed(self, model: str) -> dict[str, Any]:
        with contextlib.suppress(EndpointError):
            return self.models.get(model, {})
        return {}

    @functools.cached_property
    def _ollama_models(self) -> dict[str, dict[str, Any]] | None:
        try:
            return {model["name"]: model for model in self._ollama("tags")["models"]}
        except (KeyError, TypeError):  # not Ollama
            return None

    def _ollama(self, name: str, body: object = None, wait: float | None = None) -> dict[str, Any]:
        """The answer of Ollama's own API, which is empty from any other server."""
        if self.url != OPENAI_URL:
            with contextlib.suppress(EndpointError, ValueError, TypeError):
                return dict(self._request(f"{self.url.removesuffix('/v1')}/api/{name}", body, wait).json())
        return {}

    def _request(self, url: str, body: object = None, wait: float | None = None) -> "httpx2.Response":
        # Not through openai, which takes most of a second to import: most runs only learn that nothing listens.
        import httpx2

        if self.url == OPENAI_URL and not self._key:
            raise NothingAnswers("OpenAI needs a key. Set OPENAI_API_KEY in the environment or in .env.")
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise NothingAnswers("OPENAI_API_KEY has a space, a line break or an odd character in it. Copy it again.")
        try:
            return httpx2.request(
                "POST" if body else "GET",
                url,
                json=body,
                headers={"Authorization": f"Bearer {self._key or 'none'}"},
                timeout=wait or _LOOKUP_SECONDS,
                trust_env=not self.is_local,
            )
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            remedy = "Start Ollama with `ollama serve`" if self.is_local else "Check the connection"
            raise NothingAnswers(f"Nothing answers at {self.label}. {remedy}, or correct --llm-url.") from error

    def _key_refused(self, reply: "httpx2.Response") -> EndpointError:
        remedy = "Check OPENAI_API_KEY." if self._key else "Name it with --llm-url, and set OPENAI_API_KEY."
        return EndpointError(f"{self.label} refused the key ({self.describe(reply)}). {remedy}")


def _message_in(body: dict[str, Any]) -> object:
    if "msg" in body:  # a validation error, whose `loc` names the field and whose `input` may repeat the request
        return f"{body['msg']}: {body.get('loc', '')}"
    inner = body.get("error")
    return inner if isinstance(inner, dict) else body.get("message") or body.get("detail") or inner
