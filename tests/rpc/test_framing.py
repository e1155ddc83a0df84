from hypothesis import given, settings
from hypothesis import strategies as st

from rolefit.rpc.framing import LineFramer, OversizeLine

LIMIT = 12
pieces = st.lists(st.lists(st.sampled_from(b"ab \r\n\xff"), min_size=1, max_size=30).map(bytes))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(pieces)
def test_lines_do_not_depend_on_how_the_bytes_arrive(chunks):
    framer = LineFramer(LIMIT)
    got = [line for chunk in [*chunks, b""] for line in framer.receive_data(chunk)]
    lines = b"".join(chunks).split(b"\n")
    assert got == [OversizeLine(x[:LIMIT]) if len(x) > LIMIT else x for x in lines if x.strip() or len(x) > LIMIT]


def test_a_long_line_is_refused_before_it_ends_and_only_once():
    framer = LineFramer(LIMIT)
    assert framer.receive_data(b"x" * 13) == [OversizeLine(b"x" * 12)]
    assert framer.receive_data(b"x" * 1000) == []
    assert framer.receive_data(b"x\nnext\n") == [b"next"]
