import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.rpc.framing import OversizeLine
from rolefit.rpc.messages import InvalidMessage, RpcRequest, RpcResponse, error_line, parse, request_line, result_line

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)
scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=8)
values = st.recursive(scalars, lambda x: st.lists(x) | st.dictionaries(st.text(max_size=4), x), max_leaves=6)
almost_messages = st.fixed_dictionaries(
    {"jsonrpc": st.just("2.0") | scalars}, optional=dict.fromkeys(("id", "method", "params", "result", "error"), values)
)


@quick
@given(st.binary() | (almost_messages | st.lists(almost_messages, max_size=3) | values).map(json.dumps).map(str.encode))
def test_any_line_gives_a_message_or_an_error_that_can_be_sent(line):
    parsed = parse(line)
    for message in parsed if isinstance(parsed, list) else [parsed]:
        assert type(message.id) in (int, str, type(None))
        if isinstance(message, InvalidMessage):
            assert json.loads(error_line(*message))["error"]["code"] in (-32700, -32600, -32602)
        elif isinstance(message, RpcRequest):
            assert isinstance(message.method, str) and isinstance(message.params, dict)


@quick
@given(st.none() | st.integers(0, 99) | st.text(), st.text(), st.dictionaries(st.text(), values, max_size=3))
def test_a_request_is_one_line_and_comes_back_the_same(id, method, params):
    line = request_line(id, method, params)
    assert line.count(b"\n") == 1
    assert parse(line) == RpcRequest(id, method, params)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{oops", -32700),
        (b'"\xff"', -32700),
        (b'{"jsonrpc":"2.0","id":1,"method":"m","params":{"x":NaN}}', -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"id":1,"method":"m"}', -32600),
        (b'{"jsonrpc":"2.0","id":true,"method":"m"}', -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"m"}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":2}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"m","params":[1]}', -32602),
        pytest.param(b"[" * 5000 + b"]" * 5000, -32600, id="nesting"),
        pytest.param(b"[" + b"[]," * 300_000 + b"1]", -32600, id="too many values"),
    ],
)
def test_what_is_no_request_gets_its_code(line, code):
    assert parse(line).error.code == code


def test_commas_inside_a_string_are_not_values():
    content = '{"a":[1,2]},' * 200_000
    assert parse(request_line(1, "m", {"content": content})).params == {"content": content}


def test_an_oversize_request_is_refused_under_its_own_id():
    assert parse(OversizeLine(b'{"jsonrpc": "2.0", "id": 41, "method": "m", "par')).id == 41
    assert parse(OversizeLine(b'{"params":{"id":41,')).id is None


def test_a_byte_order_mark_is_passed_over():
    assert parse(b'\xef\xbb\xbf{"jsonrpc":"2.0","id":0,"method":"m"}\r') == RpcRequest(0, "m", {})


def test_a_lone_surrogate_never_reaches_the_wire():
    assert parse(result_line(1, "caf\udce9")) == RpcResponse(1, "caf\ufffd", None)
    beside_json = ["caf\udce9", orjson.Fragment(b'{"a":[1]}')]
    assert parse(result_line(1, beside_json)) == RpcResponse(1, ["caf\ufffd", {"a": [1]}], None)
