"""One structured answer from a chat model, whichever model and endpoint that is.

What one call learns holds for all later ones: a parameter or a schema that is refused, a context that is smaller than
was thought, a model that thinks before it answers, a rate limit to wait out, and an endpoint that keeps failing.
"""

import asyncio
import contextlib
import email.utils
import json
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any, NamedTuple

import openai
from langsmith import traceable

from rolefit.disclosure import Disclosure
from rolefit.judges.llm.budget import count_tokens
from rolefit.judges.llm.choice import ChatModel
from rolefit.judges.llm.request import RequestForm, Schema
from rolefit.settings import LEAST_CONTEXT
from rolefit.text import clip

ANSWER_TOKENS = 1024
_TEMPLATE_TOKENS = 128
"""What a chat template may add to a prompt."""
_THINKING_TOKENS, _LONG_THINKING_TOKENS = 2048, 12_288
"""The room before an answer: at first, and once a reply was cut off. Rate limits count it, used or not."""
_FAILURES_BEFORE_GIVING_UP = 3
"""In a row. Waiting for every call to a hung endpoint would take hours."""
_RATE_LIMIT_RETRIES = 6
"""While no other call gets through. With no Retry-After the waits double from a second, and so outlast a minute."""
_RETRY_SECONDS = 0.5
_WAIT_WORTH_SAYING = 2
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|(?:prompt|input) is too long|request too large|maximum number of tokens", re.I
)
_STATED_CONTEXT = re.compile(r"context (?:length|size|window)\D{1,12}(\d{4,})|\bLimit (\d{4,})")


class ChatError(Exception):
    """No usable answer. The message finishes the sentence "The model's verdict was not used: ..."."""


class BadReply(ChatError):
    """The model answered, but not as it was asked to."""


class TooMuchAsked(ChatError):
    """The call was too big for the model's context, or for its deadline. A smaller one may succeed."""


class CutOff(TooMuchAsked):
    """The reply had all the room that there is, and did not end."""


class _Completion(NamedTuple):
    text: str
    is_cut_off: bool


class Chat:
    """Making one may block, since it needs the model's context."""

    def __init__(self, model: ChatModel, say: Callable[[str], None]) -> None:
        self.model = model
        self.context = model.context
        self.slots = asyncio.Semaphore(model.concurrency)
        """Whoever makes calls side by side holds one of these meanwhile."""
        self._client, self._say, self._timeout = model.endpoint.async_client(), say, model.settings.llm_timeout
        self._form = RequestForm()
        self._thinking, self._must_think = _THINKING_TOKENS, False
        self._answered = self._failures = 0
        self._last_failure = ""
        self._not_before = 0.0

    @property
    def room(self) -> int:
        """The tokens that a prompt and its answer may take together."""
        thinking = min(_THINKING_TOKENS, self.context * 3 // 8) if self._must_think else 0
        return self.context - _TEMPLATE_TOKENS - thinking

    def try_again(self) -> None:
        """Give an endpoint that had stopped answering another chance."""
        self._failures = 0

    async def ask(self, system: str, prompt: str, schema: Schema, answer_tokens: int = ANSWER_TOKENS) -> dict[str, Any]:
        """Return the JSON object of a finished reply. An endpoint may ignore the schema, so the caller checks it."""
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        used = count_tokens(system + prompt) + _TEMPLATE_TOKENS
        while True:
            thinking, left = self._thinking, self.context - used
            if left < answer_tokens:
                raise TooMuchAsked(f"the question does not fit a context of {self.context:,} tokens")
            limit = min(answer_tokens + thinking, left)
            text, is_cut_off = await self._call(messages, schema, limit, used + limit)
            answer = re.sub(r"(?s)^.*</think>|<think>.*", "", text).strip()
            if not is_cut_off:
                return _json_object(answer)
            self._must_think |= not answer
            if limit == left or thinking == _LONG_THINKING_TOKENS:
                raise CutOff(f"the reply was cut off at {limit:,} tokens" + ", still thinking" * (not answer))
            self._thinking = _LONG_THINKING_TOKENS

    async def aclose(self) -> None:
        await self._client.close()

    async def _call(self, messages: object, schema: Schema, limit: int, size: int) -> _Completion:
        """Send a request until it is answered: again after a rate limit or a refused form, and once after a fault."""
        limited, answered, retried = 0, self._answered, False
        while True:
            await self._wait_for_turn()
            form = self._form
            try:
                async with asyncio.timeout(self._timeout):  # httpx's own is for each read, which a drip never meets
                    completion = await self._complete(messages, form.options(schema, limit))
            except TimeoutError as error:
                raise self._failed(f"no answer within {self._timeout:g} s (see --llm-timeout)", TooMuchAsked) from error
            except openai.APIConnectionError as error:
                why, wait = "the endpoint could not be reached", None
                cause: Exception = error
            except openai.APIStatusError as error:
                status, cause = error.status_code, error
                why = f"the endpoint answered with {self.model.endpoint.describe(error.response)}"
                if status == 413 or _TOO_LONG.search(why):
                    self._shrink_context(why, size)
                    raise TooMuchAsked(why) from error
                if status in (400, 422, 500) and (other := form.after(f"{why} {error.param or ''}")):
                    if self._form == form:  # else a call beside this one has changed it already
                        self._form = other
                    continue
                if status in (400, 422):  # about this prompt, so it says nothing of the next call
                    raise ChatError(why) from error
                wait = _retry_after(error.response.headers)
                if status == 429 and error.code != "insufficient_quota":
                    limited, answered = limited + 1 if answered == self._answered else 1, self._answered
                    if limited <= _RATE_LIMIT_RETRIES:
                        self._pause(wait or min(2 ** (limited - 1), self._timeout), why)
                        continue
                if status < 500:
                    raise self._failed(why) from error
            else:
                self._failures, self._answered = 0, self._answered + 1
                return completion
            if retried:
                raise self._failed(why) from cause
            retried = True
            self._pause(wait or _RETRY_SECONDS, why)

    @traceable(run_type="llm", name="chat")
    async def _complete(self, messages: Any, options: dict[str, Any]) -> _Completion:
        create = self._client.chat.completions.with_raw_response.create
        reply = (await create(model=self.model.name, messages=messages, **options)).http_response
        try:
            choice = reply.json()["choices"][0]
            message, ending = choice["message"], choice.get("finish_reason")
            text, refusal = message.get("content"), message.get("refusal")
        except (ValueError, LookupError, AttributeError, TypeError) as error:
            said = self.model.endpoint.message(reply)  # a gateway may send its error with the status 200
            raise self._failed(f"the endpoint's reply was not a chat completion: {said}".removesuffix(": ")) from error
        if refusal or ending == "content_filter":
            raise ChatError(f"the model declined: {clip(str(refusal or 'a content filter stopped it'), 200)}")
        if ending == "length":
            return _Completion(str(text or ""), True)
        return _Completion(str(text or message.get("reasoning_content") or ""), False)  # where LM Studio may put it

    async def _wait_for_turn(self) -> None:
        while self._failures < _FAILURES_BEFORE_GIVING_UP:
            if (wait := self._not_before - time.monotonic()) <= 0:
                return
            if wait > self._timeout:
                raise ChatError(f"{self._last_failure}, and asked for a wait longer than --llm-timeout")
            await asyncio.sleep(wait)
        raise ChatError(f"no more calls were made after {_FAILURES_BEFORE_GIVING_UP} failed: {self._last_failure}")

    def _pause(self, seconds: float, why: str) -> None:
        """Hold back every call, since a limit is on all of them."""
        now = time.monotonic()
        if self._not_before <= now and _WAIT_WORTH_SAYING <= seconds <= self._timeout:
            self._say(f"Waiting {seconds:.0f} s, as {why}.")
        self._not_before, self._last_failure = max(self._not_before, now + seconds), why

    def _failed(self, why: str, kind: type[ChatError] = ChatError) -> ChatError:
        self._failures, self._last_failure = self._failures + 1, why
        return kind(why)

    def _shrink_context(self, complaint: str, refused: int) -> None:
        """Believe the size that a refusal states, if it explains the refusal, and else try two thirds."""
        found = _STATED_CONTEXT.search(complaint)
        stated = int(found[1] or found[2]) if found else refused
        self.context = max(min(self.context, stated if stated < refused else refused * 2 // 3), LEAST_CONTEXT)


@contextlib.asynccontextmanager
async def open_chat(
    model: ChatModel, task: str, say: Callable[[str], None], sent: str = "Resume text"
) -> AsyncIterator[Chat]:
    """Say which model will do the task, and whether what is sent to it leaves the machine."""
    say(f"{model.label} will {task}.")
    if away := await asyncio.to_thread(model.endpoint.destination, model.name):
        say(Disclosure(f"{sent} will leave this machine: it goes to {away}."))
    async with contextlib.aclosing(await asyncio.to_thread(Chat, model, say)) as chat:
        yield chat


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds to wait, which Retry-After gives as a number or as a date."""
    value, seconds = headers.get("retry-after", ""), 0.0
    with contextlib.suppress(ValueError):
        seconds = email.utils.parsedate_to_datetime(value).timestamp() - time.time()
    with contextlib.suppress(ValueError):
        seconds = float(value)
    return seconds if seconds > 0 else None


def _json_object(answer: str) -> dict[str, Any]:
    """The object in an answer, inside any code fence."""
    try:
        return dict(json.loads(answer[answer.find("{") : answer.rfind("}") + 1], strict=False))
    except (ValueError, RecursionError) as error:
        why = "not in the form that was asked for" if answer else "empty"
        raise BadReply(f"the reply was {why}") from error
