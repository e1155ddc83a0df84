"""Each parser as a function of bytes, with inputs to start from. Everyone in them is fictional.

A function may raise one of `REFUSALS`, and anything else is a fault. It imports its parser only when called, so that
the fuzzer instruments no more than it runs.
"""

import asyncio
import functools
import json
import tempfile
from pathlib import Path
from unittest import TestCase

from benchmarks.pdfs import build, column, text_at
from rolefit.documents.model import DocumentError
from rolefit.errors import RolefitError
from tests.documents import builders
from tests.documents.builders import RESUME, outlook_folder, paragraph

REFUSALS = (DocumentError, RolefitError)
PARSERS = {}
"""Each function and its seeds, by its name."""

ADVERT = """Data Engineer

Requirements
- 3+ years of Python (or Go), SQL preferred
- One of the following:
  - Bachelor's degree in Statistics, or six years in sales
  - CPA license
- Fluent Spanish and basic French

Criteria\tEssential\tDesirable
Cloud platforms such as AWS\tX\t

Responsibilities
Rebuild the nightly billing pipeline. You must be willing to travel.
"""
BACKGROUND = """
SKILLS
Python (5 years), SQL; no experience of Go
LANGUAGES
Spanish
Fluent
CERTIFICATIONS
CPA, Ohio, expired 03/2020
Date of birth: 4 May 1990 | +44 20 7946 0958 | 12 Elm Road, Leeds, UK | www.example.com/maren
"""


def parser(*seeds):
    def register(function):
        PARSERS[function.__name__] = function, [each.encode() if isinstance(each, str) else each for each in seeds]
        return function

    return register


def _text(data):
    return data.decode(errors="replace")


def _extract(data, name=""):
    from rolefit.documents.extract import extract

    return extract(data, name)


@parser(
    "# Maren\n![me](data:image/png;base64,AAAA) ![][a]\n"
    "<!-- note --><span style='display:none'>x</span>\n[a]: data:a/b,c",
    "<html><style>@media screen{p>b.a::before{color:rgb(1,2,3);font:2px a;left:var(--x)}}</style><ul><li>Python</ul>"
    "<table><tr><td bgcolor=000000>Essential<td style='font-size:1em;opacity:.5'>Desirable<tr><td>SQL<td>Go</table>",
    '<html><script type="application/ld+json">'
    '{"@type":"JobPosting","title":"Cook","skills":["a",{"name":"b"}]}</script>',
    r"{\rtf1\ansicpg1252{\fonttbl{\f0\fcharset2 S;}}{\colortbl;\red255\green0\blue0;}"
    r"{\header 1}\cf1\fs20 Zo\'eb\u233?\par"
    r"{\listtext x}\intbl\clcbpat1 a\cell 2019\cell\row{\v b}{\*\shpinst{\shptxt c}}\bin1 x}",
)
def markup(data):
    _extract(data, "cv.md")


@parser(
    paragraph("Maren", '<w:sz w:val="40"/><w:color w:val="FFFFFF"/>', '<w:numPr/><w:shd w:fill="000000"/><w:sectPr/>')
    + f"<w:tbl><w:tr><w:tc>{paragraph('Cook')}</w:tc><w:tc>{paragraph('2019', '<w:vanish/>')}</w:tc></w:tr></w:tbl>"
    + '<w:p><w:r><w:sym w:char="F0B7"/><v:rect style="position:absolute;width:90pt" fillcolor="#123456"><w:txbxContent>'
    + f"{paragraph('SQL')}</w:txbxContent></v:rect></w:r></w:p>",
    "<text:h>Maren</text:h><text:list-item><text:p>a<text:s/>b"
    '<draw:frame svg:width="2cm"><text:p>c</text:p></draw:frame>'
    "</text:p></text:list-item>"
    "<table:table-row><table:table-cell><text:p>d</text:p></table:table-cell></table:table-row>",
)
def office(data):
    """The bytes are the body's XML, since no change to a ZIP would get past its checksum."""
    _extract((builders.odt if b"<text:" in data else builders.docx)(_text(data)))


@parser(
    column(RESUME)[0],
    column("SKILLS\nPython\nSQL\n\n2019 –\nPresent", 30, 24)[0] + column(RESUME, 200, 40)[0] + text_at(9, 9, "1", 2),
)
def pdf(data):
    """The bytes are a page's operators, since the rest of the file is read by PDFium alone."""
    _extract(build([data.decode("latin-1")]))


_MAIL = builders.message(files=[("CV.txt", b"Maren")])
_MAIL.set_boundary("part")


@parser(
    builders.archive({"a/CV.txt": "Maren", "b.eml": bytes(builders.message())}),
    bytes(_MAIL),
    "From: =?utf-8?q?Zo=C3=AB?= <z@example.com>\nContent-Type: text/html; charset=cp1252; format=flowed\n\n<p>Zo\xeb",
    builders.mailbox(_MAIL, builders.message()),
    builders.compound_file(
        outlook_folder({"0C1A": "Zoë", "1000": "Hello"}, [outlook_folder({"3707": "a.txt"}, data=b"a")])
    ),
)
def containers(data):
    from rolefit.documents.containers import list_members, read_member

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "in.mbox" if data.startswith(b"From ") else "in.eml")).write_bytes(data)
        for member in list_members(path):
            read_member(path, member.name)


@parser(
    "Name,Email,Employer 1,Title 1,Start 1,Months of experience,Skills,Resume\n"
    "Ruiz,a@example.com,Acme,Cook,43000,30,SQL,\n"
    'Bo Li,,,,,,,"<p>Cook, 2019 - 2021</p>"\n',
    json.dumps(
        {
            "basics": {"name": "Ana Ruiz", "location": {"city": "Leeds"}},
            "work": [{"position": "Cook", "startDate": "2019-03", "highlights": ["Baked"]}],
            "education": [{"studyType": "BSc", "score": 3.5}],
            "languages": [{"language": "Welsh", "fluency": "Basic"}],
        }
    ),
)
def exports(data):
    from rolefit.documents.parts import read_records

    read_records(data, "people.json" if data.startswith((b"{", b"[")) else "people.csv")


@parser(ADVERT)
def advert(data):
    from rolefit.advert.reader import parse_jd

    _judge(RESUME + BACKGROUND, parse_jd(_text(data)))


@parser("Title\npriority;weight;text;use\nmust;1,5;Registered Nurse (RN) licence;score\nnice;30%;'=SQL, Go;\n# note\n")
def criteria(data):
    from rolefit.advert.criteria_file import read_criteria
    from rolefit.matching.requirement import describe
    from rolefit.matching.vocabulary import load_vocabulary

    for requirement in read_criteria(data, "criteria.csv").requirements:
        describe(requirement.text, load_vocabulary())


@parser(RESUME + BACKGROUND, f"{RESUME}\n{RESUME.replace('aren', 'arit')}")
def resume(data):
    from rolefit.splitting import read_people

    if not isinstance(found := read_people(data, "cv.txt"), list):
        _judge(found, _job())


@functools.cache
def _job():
    from rolefit.advert.reader import parse_jd

    return parse_jd(ADVERT)


def _judge(resume, job):
    from tests.matching import judging

    blind = judging.inspect(judging.parsed(resume) if isinstance(resume, str) else resume, job)
    for assessment in judging.assess(judging.matcher(), blind, job.requirements):
        assert all(each.quote == blind.resume.text[each.start : each.end] for each in assessment.evidence)


@parser("title:(\"data engineer\"* OR 'cook') AND NOT c++ -java years:3-6 years:>=2.5 || skill:sql*")
def query(data):
    from rolefit.index.people.query import parse_query

    str(parse_query(_text(data)))


@parser('{"jsonrpc":"2.0","id":1,"method":"a","params":{}}\n[{"jsonrpc":"2.0","id":"b","error":{"code":1}},3]\r\n\n{')
def rpc(data):
    """Lines must be the same however the bytes arrive, and every one must be answerable."""
    from rolefit.rpc import messages
    from rolefit.rpc.framing import LineFramer

    def lines(size):
        framer, blocks = LineFramer(200), [data[at : at + size] for at in range(0, len(data), size)]
        return [line for block in [*blocks, b""] for line in framer.receive_data(block)]

    whole = lines(1 << 20)
    assert whole == lines(7)
    for parsed in (messages.parse(line, max_values=20) for line in whole):
        for each in parsed if isinstance(parsed, list) else [parsed]:
            if error := getattr(each, "error", None):
                json.loads(messages.error_line(each.id, error))


_META = "io.modelcontextprotocol/"
_STATELESS = {f"{_META}protocolVersion": "2026-07-28", f"{_META}clientCapabilities": {}}


def _post(method, params, headers=""):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    head += f"Accept: application/json, text/event-stream\r\n{headers}"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}"


@parser(
    _post(
        "initialize",
        {"protocolVersion": "2025-11-25", "capabilities": {}},
        "Origin: http://localhost:1\r\nExpect: 100-continue\r\n",
    ),
    _post(
        "tools/call",
        {"name": "read_file", "arguments": {"path": "a.txt"}, "_meta": _STATELESS},
        "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: =?base64?cmVhZF9maWxl?=\r\n",
    ),
    "DELETE /mcp?a HTTP/1.1\r\nHost: [::1]:80\r\nMcp-Session-Id: a\r\nAuthorization: Bearer b\r\n"
    "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n\r\nGET /mcp HTTP/1.0\r\n\r\n",
)
def http(data):
    """Send the bytes to a read-only file server in this process, which must log no fault."""
    from rolefit.files.roots import choose_roots
    from rolefit.files.server import file_server
    from tests.mcp.wire import hosted

    async def send(folder):
        async with hosted(file_server(choose_roots([folder], read_only=True)), transport="http") as port:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(data)
            writer.write_eof()
            answer = await reader.read()
            writer.close()
        assert answer[:9] in (b"", b"HTTP/1.1 ")

    quiet = functools.partial(TestCase().assertNoLogs, level="ERROR")
    with tempfile.TemporaryDirectory() as folder, quiet("rolefit.server"), quiet("asyncio"):
        asyncio.run(send(folder))
