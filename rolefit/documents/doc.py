"""Read Word 97-2003 files, through LibreOffice or antiword."""

import difflib
import re
import tempfile
from pathlib import Path

from rolefit.documents import package, programs, trees
from rolefit.documents.flow import Appearance, Flow
from rolefit.documents.model import Document, DocumentError

LIBREOFFICE = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice",
)
# A profile of its own, in which no macro runs and no link is loaded. LibreOffice still asks a link's server whether
# the file is there, so links are also masked, and any that escapes meets a proxy whose name is no address.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>2</value></prop></item>
<item oor:path="/org.openoffice.Inet/Settings"><prop oor:name="ooInetProxyType"><value>2</value></prop>
<prop oor:name="ooInetHTTPProxyName"><value>no proxy</value></prop>
<prop oor:name="ooInetHTTPProxyPort"><value>1</value></prop>
<prop oor:name="ooInetHTTPSProxyName"><value>no proxy</value></prop>
<prop oor:name="ooInetHTTPSProxyPort"><value>1</value></prop></item>
</oor:items>"""
_LINK, _MASK = "://", "~|~"
_NETWORK_PATH = re.compile(rb"\\\0?\\(?=(?:\0?[\w.-]){3,}\0?\\)")


def read(data: bytes) -> Document:
    _require_word(data)
    libreoffice, antiword = programs.find(*LIBREOFFICE), programs.find("antiword")
    if not libreoffice and not antiword:
        message = "Reading an old Word file needs LibreOffice or antiword. Install one, or save the file as DOCX."
        raise DocumentError(message, "unsupported")
    # LibreOffice takes seconds, but keeps the headers, text boxes and colours that antiword drops.
    document = (libreoffice and _by_libreoffice(libreoffice, data)) or (antiword and _by_antiword(antiword, data))
    if not document:
        raise DocumentError("The Word file is damaged or needs a password. Ask for it as a PDF or DOCX.")
    return document._replace(format="doc")


def _require_word(data: bytes) -> None:
    """Refuse Outlook, Excel and encrypted files, which have the same signature but other stream names."""

    def has(stream: str) -> bool:
        return stream.encode("utf-16-le") in data

    if has("EncryptedPackage"):
        raise DocumentError("The document needs a password. Ask for a copy without one.")
    if has("__substg1.0_"):
        raise DocumentError("This is an Outlook message. Rename it to end in .msg.", "unsupported")
    if has("Workbook") and not has("WordDocument"):
        raise DocumentError("This is a spreadsheet. Save it as a PDF.", "unsupported")
    if not has("WordDocument"):
        raise DocumentError("The file is damaged, or is not a Word document. Ask for it as a PDF or DOCX.")


def _by_libreoffice(program: str, data: bytes) -> Document | None:
    with tempfile.TemporaryDirectory(prefix="rolefit-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "user").mkdir()
        (folder / "user" / "registrymodifications.xcu").write_text(_SETTINGS, "utf-8")
        (source := folder / "resume.doc").write_bytes(_masked(data))
        options = ["--headless", "--norestore", "--infilter=MS Word 97", "--convert-to", "docx", "--outdir", name]
        programs.run([program, f"-env:UserInstallation={folder.as_uri()}", *options, str(source)])
        converted = source.with_suffix(".docx")
        if not converted.exists():
            return None
        document = package.read(converted.read_bytes())
    return document._replace(
        text=document.text.replace(_MASK, _LINK), hidden_text=document.hidden_text.replace(_MASK, _LINK)
    )


def _masked(data: bytes) -> bytes:
    """Disable every URL and network path in the file, without changing its length."""
    for encoding in ("ascii", "utf-16-le"):
        data = data.replace(_LINK.encode(encoding), _MASK.encode(encoding))
    return _NETWORK_PATH.sub(lambda found: found[0].replace(b"\\", b"_"), data)


def _by_antiword(program: str, data: bytes) -> Document | None:
    """Read antiword's DocBook output, which keeps table cells apart. A second run reveals the hidden text."""
    shown, everything = (programs.run([program, "-x", "db", *flags, "-"], data) for flags in ([], ["-s"]))
    if not shown or not everything:
        return None
    document = _docbook(shown)
    words, all_words = document.text.split(), _docbook(everything).text.split()
    changes = (
        difflib.SequenceMatcher(None, words, all_words, autojunk=False).get_opcodes() if words != all_words else []
    )
    hidden = [" ".join(all_words[start:end]) for kind, _, _, start, end in changes if kind in ("insert", "replace")]
    warning = "Read with antiword, which leaves out headers and cannot see white or tiny text. LibreOffice does both."
    return document._replace(hidden_text="\n".join(hidden), warnings=(warning,))


def _docbook(data: bytes) -> Document:
    flow = Flow()

    def walk(element: trees.Element) -> None:
        if element.tag == "bookinfo":
            return
        if element.tag == "row":
            with flow.row() as cuts:
                for cell in element:
                    for line in trees.text_of(cell).strip().split("\n"):
                        flow.add(line, Appearance())
                        flow.end_line()
                    flow.end_cell(cuts)
            return
        if element.tag == "listitem":
            flow.start_item()
        flow.add((element.text or "").replace("\n", " "), Appearance())
        for each in element:
            walk(each)
            flow.add((each.tail or "").replace("\n", " "), Appearance())
        if element.tag in ("para", "title"):
            flow.end_line()

    walk(trees.parse(data))
    return flow.document("doc")
