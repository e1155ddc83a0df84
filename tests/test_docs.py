"""The manual agrees with itself and with the code."""

import importlib
import re

import click
import pytest

from docs import make_tools
from rolefit.cli import COMMANDS
from rolefit.mcp.schemas import schema_of
from rolefit.model import Report
from tests.support import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", re.sub(r"(?s)```.*?```", "", text(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def flags(command):
    own = {flag for each in command.params for flag in each.opts}
    return own.union(*map(flags, command.commands.values())) if isinstance(command, click.Group) else own


def fields(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *filter(None, [schema.get("items")])]
    return set(schema.get("properties", {})).union(*map(fields, inner))


def code_words(markdown):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", markdown))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_its_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#([^)\s]+)\)", text(page)):
        assert anchor in anchors(page.parent / file if file else page), (file, anchor)


def test_the_readme_leads_to_every_page():
    assert set(re.findall(r"\]\(docs/([\w-]+\.md)\)", text(PAGES[0]))) == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_every_command_and_flag(name):
    assert f"`rolefit {name}" in text(PROJECT / "docs/commands.md")
    offered = {flag for flag in flags(importlib.import_module(f"rolefit.cli.{name}").run) if flag.startswith("--")}
    assert offered <= set(re.findall(r"--[\w-]+", " ".join(map(text, PAGES))))


def test_the_manual_has_every_field_of_the_json_report():
    assert fields(schema_of(Report, "serialization")) <= code_words(text(PROJECT / "docs/commands.md"))


def test_the_tool_reference_is_current():
    assert text(make_tools.PAGE) == make_tools.page(), "run: python -m docs.make_tools"


def test_each_tool_s_section_has_all_its_fields_or_leads_to_them():
    sections = {part.split()[0]: part for part in make_tools.page().split("\n### ")}

    def reached(name):
        return code_words(sections[name]).union(*map(reached, re.findall(r"\[(\w+)\]\(#", sections[name])))

    for server in make_tools.servers().values():
        for name, tool in server.tools.items():
            schemas = schema_of(tool.arguments, "validation"), schema_of(tool.result, "serialization")
            assert set().union(*map(fields, schemas)) <= reached(name), name
