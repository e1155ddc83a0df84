"""Each format read back by a parser that is not ours."""

import csv
import io
import zipfile

from lxml import etree, html
from markdown_it import MarkdownIt
from rich.console import Console

from rolefit.reports.render import render
from rolefit.reports.terminal import print_report, print_requirements


def markdown_tree(text):
    return html.fromstring(f"<div>{MarkdownIt('commonmark').enable(['table', 'strikethrough']).render(text)}</div>")


def tree(report, format):
    text = render(report, format).decode()
    return markdown_tree(text) if format == "md" else html.fromstring(text).body


def csv_rows(report):
    return list(csv.reader(io.StringIO(render(report, "csv").decode("utf-8-sig"), newline="")))


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def sheet_rows(book):
    """Each row of the first sheet, as its cells by column letter."""
    parts = members(book)
    strings = ["".join(each.itertext()) for each in etree.fromstring(parts["xl/sharedStrings.xml"])]
    rows = etree.fromstring(parts["xl/worksheets/sheet1.xml"]).iterfind(".//{*}row")
    return [
        {
            cell.get("r").rstrip("0123456789"): strings[int(cell[0].text)] if cell.get("t") else float(cell[0].text)
            for cell in row
            if len(cell)
        }
        for row in rows
    ]


def printed(report, file=None, **options):
    console = Console(file=file or io.StringIO(), width=80, **options)
    print_requirements(report.job, console)
    print_report(report, console)
    return None if file else console.file.getvalue()


def shown(report, format):
    """What a reader sees, on one line."""
    if format == "terminal":
        text = printed(report)
    elif format == "csv":
        text = " ".join(cell for row in csv_rows(report) for cell in row)
    elif format == "xlsx":
        text = " ".join(etree.fromstring(members(render(report, "xlsx"))["xl/sharedStrings.xml"]).itertext())
    else:
        text = " ".join(tree(report, format).itertext())
    return " ".join(text.split())
