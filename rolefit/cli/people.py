"""`rolefit people`."""

import re
import textwrap
from collections.abc import Sequence

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show, show_json
from rolefit.errors import RolefitError
from rolefit.settings import Settings
from rolefit.text import line

_PRINTED = 50


@command
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@options.resumes
@click.option("--limit", type=options.count, metavar="N", help=f"how many to list (default: {_PRINTED}; all in JSON)")
@options.as_json
@options.settings(options.server, options.vocabulary, options.as_of)
async def run(settings: Settings, words: tuple[str, ...], resumes: str, limit: int | None, as_json: bool) -> None:
    """Find the people whose resumes match QUERY, word for word.

    A query has AND, OR, NOT, brackets, "phrases", a trailing *, and the fields title:, employer:, skill:, degree:,
    location: and years:. Put it in single quotes for the shell:

    \b
        rolefit people 'title:accountant AND (SAP OR Oracle) NOT "accounts payable" years:5'
    """
    from rolefit.reports.wording import who
    from rolefit.service.folder import ResumeFolder
    from rolefit.service.people import PeopleSearch, parse_query

    query = parse_query(_as_typed(words))
    async with options.workspace(settings, resumes) as workspace:
        search = PeopleSearch(workspace, ResumeFolder(workspace, workspace.files.for_server(resumes)))
        await search.refresh(workspace.observer)
        if not search.folder.files():
            raise RolefitError(f"There are no resumes in {resumes}. Give their folder with --resumes.")
        found = await search.find(query, workspace.observer, limit=limit or (None if as_json else _PRINTED))
    if as_json:
        show_json(found.model_dump_json())
        return
    for person in found.people:
        show(line(f"{person.name} ({person.path})" if person.name else person.path))
        duplicates = f"Perhaps the same person: {twins}" if (twins := ", ".join(person.possible_duplicates)) else ""
        for text in filter(None, [who(person.profile), duplicates, *(f"“{each.quote}”" for each in person.quotes)]):
            show(textwrap.fill(line(text), 100, initial_indent="   ", subsequent_indent="    "))
        show()
    more = f" The first {len(found.people)} are listed, and --limit lists more." * (len(found.people) < found.total)
    show("\n".join([found.headline + more, *found.reading, *found.notices]))


def _as_typed(words: Sequence[str]) -> str:
    """The shell takes the quotation marks off `"head chef" OR cook`, and leaves the phrase as one of several words."""
    if len(words) == 1:
        return words[0]
    phrase = re.compile(r'^(\w+:)?(?!.*\b(?:AND|OR|NOT)\b)([^":()]+ [^":()]+)$')
    return " ".join(phrase.sub(r'\1"\2"', word) for word in words)
