"""A report as the bytes of a file. A format's library is loaded when the format is first asked for."""

import json
from importlib import import_module

from rolefit.errors import RolefitError
from rolefit.model import Report
from rolefit.reports.outline import Outline
from rolefit.settings import FORMATS

_MODULES = {"md": "markdown", "html": "page", "csv": "rows", "xlsx": "workbook"}
# Past this many candidates nobody reads the JSON by eye, and indenting it would add half to its size.
_INDENTED_CANDIDATES = 100


def render(report: Report, format: str) -> bytes:
    """The report, which `shortlist.arrange` has been through, in one of `FORMATS`."""
    if format == "json":
        return _json(report)
    if format not in _MODULES:
        raise RolefitError(f"There is no report format {format!r}. Choose from {', '.join(FORMATS)}.")
    content: bytes = import_module(f"rolefit.reports.{_MODULES[format]}").write(Outline.of(report))
    return content


def _json(report: Report) -> bytes:
    indent = 2 if len(report.candidates) <= _INDENTED_CANDIDATES else None
    try:
        return report.model_dump_json(indent=indent).encode() + b"\n"
    except ValueError:  # a file name that is not UTF-8 can be written only as an escape
        return json.dumps(report.model_dump(), indent=indent).encode() + b"\n"
