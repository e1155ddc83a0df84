"""Only the app's own pages reach Streamlit."""

import pytest

from rolefit.ui.guard import Guard

HERE = "127.0.0.1:4000"


async def answer(kind, headers):
    sent = []

    async def application(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        sent.append(message)

    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    await Guard(application)({"type": kind, "path": "/", "headers": raw}, None, send)
    return sent[0]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": HERE},
        {"host": "localhost:9000", "origin": "http://localhost:9000", "sec-fetch-site": "same-origin"},
        {"host": HERE, "sec-fetch-site": "cross-site", "sec-fetch-dest": "document"},
    ],
)
async def test_the_apps_own_requests_pass_and_its_pages_may_load_from_nowhere_else(headers):
    reply = await answer("http", headers)
    policy = dict(reply["headers"])[b"content-security-policy"]
    assert reply["status"] == 200 and b"default-src 'self'" in policy and b"frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"host": "rebound.invalid:4000", "origin": "http://rebound.invalid:4000"},
        {"host": "localhost.rebound.invalid"},
        {"host": f"{HERE}; img-src *"},
        {"host": HERE, "origin": "https://site.invalid"},
        {"host": HERE, "origin": "http://127.0.0.1:5000"},
        {"host": HERE, "origin": "null"},
        {"host": HERE, "sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"},
    ],
)
async def test_another_sites_requests_are_refused(headers):
    assert (await answer("http", headers))["status"] == 403
    assert (await answer("websocket", headers))["type"] == "websocket.close"
