"""The traps of hosted endpoints, each on a scripted one."""

import asyncio
import email.utils
import json
import time

import pytest

from rolefit.judges.llm.chat import BadReply, ChatError, CutOff, TooMuchAsked
from rolefit.judges.llm.request import Schema, object_of, string
from tests.llm.scripted import DRIP, DROP, HANG, refuses, says, says_text, scripted
from tests.llm.subjects import chat_with

SCHEMA = Schema("Words", object_of(words={"type": "array", "items": string(20), "maxItems": 2}))
ANSWER = {"words": ["yes"]}
GOOD = says(**ANSWER)


def in_turn(*replies):
    """The last reply repeats."""
    queue = list(replies)
    return lambda body: queue.pop(0) if queue[1:] else queue[0]


def ask(chat):
    return chat.ask("Answer in JSON.", "Say yes.", SCHEMA, 100)


async def asked(answer, times=1, **settings):
    """The answer or the error of each call, and the requests that they took."""
    results = []
    with scripted(answer) as server:
        async with chat_with(server.url, **settings) as chat:
            for _ in range(times):
                results += await asyncio.gather(ask(chat), return_exceptions=True)
    return results, server.requests


async def test_the_endpoint_is_asked_not_to_store_the_request():
    results, [body] = await asked(in_turn(GOOD))
    assert results == [ANSWER] and body["store"] is False and body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize("as_date", [False, True])
async def test_no_call_is_made_before_retry_after(as_date):
    times, limited = [], []

    def answer(body):
        times.append(time.time())
        if limited:
            return GOOD
        limited.append(int(times[0]) + 2 if as_date else times[0] + 1.3)
        wait = email.utils.formatdate(limited[0], usegmt=True) if as_date else "1.3"
        return refuses(429, "Rate limit reached.", {"Retry-After": wait})

    results, _ = await asked(answer)
    assert results == [ANSWER] and len(times) == 2 and times[1] >= limited[0] - 0.02


async def test_a_wait_longer_than_the_deadline_holds_back_every_call_and_is_not_sat_out():
    results, requests = await asked(in_turn(refuses(429, "Daily limit.", {"Retry-After": "86400"})), times=2)
    assert len(requests) == 1 and all("error 429: Daily limit, and asked for a wait" in str(each) for each in results)


async def test_a_limit_that_never_lifts_is_given_up_on():
    [result], requests = await asked(in_turn(refuses(429, "Busy.", {"Retry-After": "0.01"})))
    assert "error 429: Busy" in str(result) and len(requests) == 7


async def test_a_call_outlasts_a_limit_for_as_long_as_others_get_through():
    limit, others = refuses(429, "Busy.", {"Retry-After": "0.001"}), []

    def answer(body):
        if "Say yes." not in json.dumps(body) or len(others) == 10:
            return GOOD
        others.append(asyncio.run_coroutine_threadsafe(chat.ask("", "Another.", SCHEMA), loop).result())
        return limit

    with scripted(answer) as server:
        async with chat_with(server.url) as chat:
            loop = asyncio.get_running_loop()
            assert await ask(chat) == ANSWER and len(others) == 10


async def test_an_empty_account_is_not_waited_for_and_soon_not_called():
    broke = refuses(429, "You exceeded your current quota.", code="insufficient_quota")
    results, requests = await asked(in_turn(broke), times=5)
    assert len(requests) == 3 and all("exceeded your current quota" in str(each) for each in results)


@pytest.mark.parametrize("fault", [DROP, (502, b"<html>Bad gateway</html>")])
async def test_a_passing_fault_is_tried_once_more(fault):
    assert (await asked(in_turn(fault, GOOD)))[0] == [ANSWER]


@pytest.mark.parametrize("stall", [HANG, DRIP], ids=["silent", "dripping"])
async def test_the_deadline_is_for_the_whole_call(stall):
    results, requests = await asked(in_turn(stall), times=5, llm_timeout=0.2)
    assert len(requests) <= 3 and all("no answer within 0.2 s" in str(each) for each in results)


@pytest.mark.parametrize(
    ("reply", "kind", "said"),
    [
        (refuses(403, "Your region is not served."), ChatError, "error 403: Your region is not served"),
        ((400, [{"error": {"message": "Odd request."}}]), ChatError, "error 400: Odd request"),
        ((400, {"error": "Bad Request", "message": "No such thing"}), ChatError, "error 400: No such thing"),
        ((404, b"<html><h1>Not here</h1></html>"), ChatError, "error 404: Not here"),
        ((200, {"error": {"message": "Provider is down"}}), ChatError, "not a chat completion: Provider is down"),
        ((200, {"choices": []}), ChatError, "not a chat completion"),
        (says_text(None, refusal="I can't help."), ChatError, "declined: I can't help."),
        (says_text(None, "content_filter"), ChatError, "a content filter"),
        (says_text(""), BadReply, "was empty"),
        (says_text("I think so."), BadReply, "not in the form"),
        (says_text(json.dumps(ANSWER), "length"), CutOff, "cut off"),
        (says_text("<think>Let me see {", "length"), CutOff, "still thinking"),
    ],
)
async def test_a_failure_says_what_happened_in_the_servers_own_words(reply, kind, said):
    [result], _ = await asked(in_turn(reply))
    assert type(result) is kind and said in str(result)


@pytest.mark.parametrize(
    "reply",
    [
        says_text(f"<think>{{a doubt}}</think>```json\n{json.dumps(ANSWER)}\n```"),
        says_text("", reasoning_content=json.dumps(ANSWER)),
    ],
)
async def test_the_answer_is_found_after_or_among_the_thinking(reply):
    assert (await asked(in_turn(reply)))[0] == [ANSWER]


@pytest.mark.parametrize(("thinks", "calls"), [(1400, 2), (6000, 3)])
async def test_a_model_that_must_think_gets_room_for_it(thinks, calls):
    def answer(body):
        return GOOD if body["max_tokens"] >= thinks + 100 else says_text("", "length")

    results, requests = await asked(answer, times=2, llm_context=32_000)
    assert results == [ANSWER] * 2 and len(requests) == calls


def has(word):
    return lambda body: word in json.dumps(body)


@pytest.mark.parametrize(
    ("is_refused", "complaint", "then"),
    [
        (has("maxLength"), refuses(400, "Invalid schema for response_format: 'maxLength' is not permitted."), "strict"),
        (has("json_schema"), refuses(400, "This response_format type is unavailable now"), "json_object"),
        (has("response_format"), refuses(400, "Not supported.", param="response_format"), "Say yes"),
        (has("maxItems"), refuses(500, "failed to parse grammar"), "strict"),
        (has('"max_tokens'), refuses(400, "Unsupported parameter: 'max_tokens'"), "max_completion_tokens"),
        (has("_tokens"), refuses(400, "max_tokens is too large: 2148"), "Say yes"),
        (has('"none"'), refuses(400, 'invalid think value "none"'), '"low"'),
        (has("reasoning_effort"), refuses(400, "Unrecognized request argument supplied: reasoning_effort"), "store"),
        (has("temperature"), refuses(400, "Unsupported value: 'temperature' does not support 0"), "seed"),
        (
            has("store"),
            (422, {"detail": [{"loc": ["body", "store"], "msg": "Extra inputs are not permitted"}]}),
            "seed",
        ),
    ],
)
async def test_what_is_refused_is_loosened_for_all_calls_even_side_by_side(is_refused, complaint, then):
    with scripted(lambda body: complaint if is_refused(body) else GOOD) as server:
        async with chat_with(server.url) as chat:
            assert await asyncio.gather(*(ask(chat) for _ in range(3))) == [ANSWER] * 3
            server.requests.clear()
            await ask(chat)
    assert [has(then)(body) for body in server.requests] == [True]


@pytest.mark.parametrize(
    ("reply", "context"),
    [
        (refuses(400, "This model's maximum context length is 2100 tokens. Reduce max_tokens."), 2100),
        (refuses(429, "Request too large for it on tokens per min (TPM): Limit 2200, Requested 2400."), 2200),
        (refuses(400, "the request exceeds the available context size"), 2048),
    ],
)
async def test_a_refusal_for_length_corrects_the_context(reply, context):
    with scripted(in_turn(reply, GOOD)) as server:
        async with chat_with(server.url, llm_context=128_000) as chat:
            with pytest.raises(TooMuchAsked):
                await ask(chat)
            assert chat.context == context and await ask(chat) == ANSWER
    assert server.requests[1]["max_tokens"] < context
