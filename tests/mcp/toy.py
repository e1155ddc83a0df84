"""A server whose tools wait, fail and print on demand. `python -m tests.mcp.toy` runs it."""

import asyncio
import os

from pydantic import BaseModel

from rolefit.cli.command import command
from rolefit.cli.serving import serve, serve_flags
from rolefit.errors import RolefitError
from rolefit.mcp.context import Context
from rolefit.mcp.server import Offer, Server
from rolefit.mcp.tools import Arguments, Prompt, Tool


class Given(Arguments):
    text: str = ""
    """What to say."""
    times: int = 1


class Said(BaseModel):
    text: str


class Wish(Arguments):
    thing: str
    """What is
    wanted."""
    many: int = 1


def ask_for(wish: Wish) -> str:
    """Ask nicely."""
    return f"{wish.many} {wish.thing}, please."


class Toy:
    def __init__(self):
        self.entered, self.released, self.cancelled = asyncio.Event(), asyncio.Event(), asyncio.Event()
        tools = (self.echo, self.hold, self.count, self.crash, self.refuse, self.babble, self.die)
        self.server = Server("toy", lambda: Offer([*map(Tool, tools)], prompts=[Prompt(ask_for)]), has_prompts=True)

    async def echo(self, given: Given, context: Context) -> Said:
        """Say it again."""
        return Said(text=given.text * given.times)

    async def hold(self, given: Given, context: Context) -> Said:
        self.entered.set()
        context.progress(0)
        try:
            await self.released.wait()
        except asyncio.CancelledError:
            self.cancelled.set()
            raise
        return Said(text="released")

    async def count(self, given: Given, context: Context) -> Said:
        for done in range(1, given.times + 1):
            await asyncio.sleep(0.1)
            await asyncio.to_thread(context.progress, done, given.times)
        return Said(text="counted")

    async def crash(self, given: Given, context: Context) -> Said:
        raise KeyError(given.text)

    async def refuse(self, given: Given, context: Context) -> Said:
        raise RolefitError(given.text)

    async def babble(self, given: Given, context: Context) -> Said:
        print("from Python", flush=True)
        os.write(1, b"from C\n")
        return Said(text="done")

    async def die(self, given: Given, context: Context) -> Said:
        os._exit(3)


@command
@serve_flags
async def run(flags):
    await serve(Toy().server, flags)


if __name__ == "__main__":
    run()
