"""Containers for the tests, and a way to look at a refusal."""

import io
import zipfile
from email.message import EmailMessage

import pytest

from rolefit.mcp.errors import MCPToolError


def archive(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        for name, content in members.items():
            book.writestr(name, content)
    return buffer.getvalue()


def mail(text):
    message = EmailMessage()
    message["From"], message["Subject"] = "someone@example.com", "Application"
    message.set_content("Please find my CV attached.")
    message.add_attachment(text, filename="CV.txt")
    return bytes(message)


async def refusal(call):
    with pytest.raises(MCPToolError) as raised:
        await call
    return raised.value


def paths(items):
    return [item["path"] for item in items]
