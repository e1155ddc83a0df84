"""One structured answer from a chat model, whichever model that is."""

import re
from typing import Any, TypeVar

import openai
from langsmith import traceable
from pydantic import BaseModel, ValidationError

from rolefit.endpoint import Endpoint
from rolefit.judges.llm.budget import REPLY_TOKENS

Answer = TypeVar("Answer", bound=BaseModel)

_TIME_OUTS_BEFORE_GIVING_UP = 3
"""In a row. Waiting for each verdict of a shortlist from a hung endpoint would take hours."""
_SUBSTITUTES: dict[str, dict[str, Any]] = {
    "reasoning_effort": {},
    "max_tokens": {"max_completion_tokens": REPLY_TOKENS},
    "temperature": {},
    "seed": {},
}
"""What to send in place of a parameter that an endpoint refuses."""


class ChatError(Exception):
    """No usable answer. The message finishes the sentence "The model's verdict was not used: ..."."""


class Chat:
    def __init__(self, endpoint: Endpoint, model: str, timeout: float) -> None:
        self.model = model
        self.name = f"{model} at {endpoint.label}"
        self._client = endpoint.async_client(timeout)
        self._timeout = timeout
        self._time_outs = 0
        self._options: dict[str, Any] = {
            "reasoning_effort": "none",
            "max_tokens": REPLY_TOKENS,
            "temperature": 0,
            "seed": 0,
        }

    def try_again(self) -> None:
        """Give an endpoint that hung another chance."""
        self._time_outs = 0

    async def ask(self, system: str, prompt: str, shape: type[BaseModel]) -> str:
        """The model's reply, as it came."""
        if self._time_outs >= _TIME_OUTS_BEFORE_GIVING_UP:
            raise ChatError("the endpoint had stopped answering")
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        try:
            reply = await self._complete(messages, shape)
        except openai.APITimeoutError as error:
            self._time_outs += 1
            raise ChatError(f"no answer within {self._timeout:g} s (see --llm-timeout)") from error
        except openai.APIStatusError as error:
            raise ChatError(f"the endpoint answered with error {error.status_code}") from error
        except openai.APIConnectionError as error:
            raise ChatError("the endpoint could not be reached") from error
        except (openai.OpenAIError, ValueError, LookupError, AttributeError, TypeError) as error:
            raise ChatError("the endpoint's reply was not a chat completion") from error
        self._time_outs = 0
        return reply

    @traceable(run_type="llm", name="chat")
    async def _complete(self, messages: Any, shape: type[BaseModel]) -> str:
        schema = {"name": shape.__name__, "strict": True, "schema": shape.model_json_schema()}
        wanted: Any = {"type": "json_schema", "json_schema": schema}
        while True:
            try:
                completion = await self._client.chat.completions.create(
                    model=self.model, messages=messages, response_format=wanted, **self._options
                )
            except openai.BadRequestError as error:
                if not self._adapt(error.message):
                    raise
            else:
                return str(completion.choices[0].message.content or "")

    def _adapt(self, complaint: str) -> bool:
        """Stop sending the parameter that the endpoint refused. False if there is none left to blame."""
        complaint = re.sub("think|reasoning", "reasoning_effort", complaint.lower())
        refused = next((name for name in _SUBSTITUTES if name in self._options and name in complaint), None)
        if refused:
            del self._options[refused]
            self._options |= _SUBSTITUTES[refused]
        return bool(refused)

    async def close(self) -> None:
        await self._client.close()


def parse_answer(reply: str, shape: type[Answer]) -> Answer:
    """The object in a reply, after any thinking and inside any code fence."""
    answer = reply.rpartition("</think>")[2]
    try:
        return shape.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError as error:
        raise ChatError("the reply was not in the form that was asked for") from error
