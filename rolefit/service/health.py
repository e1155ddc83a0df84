"""Checks of the set-up. None downloads anything, or makes a data folder."""

import contextlib
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rolefit.documents import doc, ocr, programs
from rolefit.endpoint import Endpoint, EndpointError
from rolefit.errors import RolefitError
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.retrieval import local
from rolefit.retrieval.remote import EndpointEmbedder
from rolefit.service.workspaces import UNFINISHED_ERASURE
from rolefit.settings import Settings
from rolefit.store import Store
from rolefit.store.damage import Fault

_INSTALL = {
    "tesseract": {"darwin": "brew install tesseract", "win32": "winget install tesseract-ocr.tesseract"},
    "antiword": {
        "darwin": "brew install --cask libreoffice",
        "win32": "winget install TheDocumentFoundation.LibreOffice",
    },
}


class Check(NamedTuple):
    part: str
    state: Literal["ok", "absent", "broken"]
    """An absent part is optional. A broken one needs mending."""
    detail: str


def examine(settings: Settings) -> Iterator[Check]:
    endpoint = Endpoint(settings.llm_url)
    yield _llm(settings)
    yield _embedder(settings.embeddings, endpoint)
    yield _ocr()
    yield _old_word()
    yield _data_folder(settings)
    yield _app()


def _llm(settings: Settings) -> Check:
    if settings.llm == "off":
        return Check("LLM", "ok", "Switched off. The built-in judge works alone.")
    try:
        model = choose_chat_model(settings)
    except EndpointError as error:
        return Check("LLM", "absent" if settings.llm == "auto" else "broken", str(error))
    away = model.endpoint.destination(model.name)
    where = f"{model.label}." + (f" Resume text goes to {away}." if away else "")
    return Check("LLM", "ok", f"{where} {model.caution or model.how_to_measure}")


def _embedder(wanted: str, endpoint: Endpoint) -> Check:
    if wanted == "off":
        return Check("Embedder", "ok", "Switched off. Retrieval uses keywords alone.")
    if wanted == "local" and not local.is_downloaded():
        return Check("Embedder", "absent", "Not downloaded yet. Run `rolefit demo` once while online.")
    try:
        embedder = local.LocalEmbedder() if wanted == "local" else EndpointEmbedder(endpoint, wanted)
        embedder.embed(["a test"], query=True)
    except RolefitError as error:
        return Check("Embedder", "broken", str(error))
    return Check("Embedder", "ok", f"{embedder.name}.")


def _install(program: str, package: str) -> str:
    return _INSTALL[program].get(sys.platform, f"sudo apt install {package}")


def _ocr() -> Check:
    if engine := programs.find(*ocr.TESSERACT) or (importlib.util.find_spec("rapidocr") and "rapidocr"):
        return Check("OCR", "ok", f"{engine}.")
    remedy = f'Run `{_install("tesseract", "tesseract-ocr")}`, or `pip install ".[ocr]"` in the checkout.'
    return Check("OCR", "absent", f"Scans and images will be set aside. {remedy}")


def _old_word() -> Check:
    if converter := programs.find(*doc.LIBREOFFICE, "antiword"):
        return Check("Old .doc", "ok", f"{converter}.")
    return Check("Old .doc", "absent", f"Such files will be set aside. Run `{_install('antiword', 'antiword')}`.")


def _data_folder(settings: Settings) -> Check:
    folder = settings.data_dir.absolute()
    if not Store.exists(folder):
        nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))
        if nearest.is_dir() and os.access(nearest, os.W_OK):
            return Check("Data folder", "ok", f"{folder} will be made by the first run.")
        return Check("Data folder", "broken", f"{folder} cannot be made. Choose another with `--data-dir DIR`.")
    try:
        with contextlib.closing(Store(folder)) as store:
            if faults := store.damage.find():
                return Check("Data folder", "broken", _describe(store, faults))
            detail = f"{folder}. Documents: {len(store.documents.summaries())}."
            detail += f" Decisions: {len(store.decisions.history())}."
            detail += "".join(f" {copy.name} in it is from before an upgrade." for copy in store.database.copies())
            if store.erasure.is_unfinished():
                return Check("Data folder", "broken", f"{detail} {UNFINISHED_ERASURE}")
    except RolefitError as error:
        return Check("Data folder", "broken", str(error))
    if os.name == "posix" and folder.stat().st_mode & 0o077:
        detail += f" Other accounts can list it. Run `chmod 700 {folder}`."
    return Check("Data folder", "ok", detail)


def _describe(store: Store, faults: list[Fault]) -> str:
    sentences = [f"{store.database.path} has damaged records."]
    if removable := [fault for fault in faults if fault.repair]:
        sentences += [f"Restore a backup, or run `rolefit doctor --repair`, which removes {tally(removable)}."]
    return " ".join(sentences + [f"One is {fault.what}" for fault in faults if not fault.repair])


def tally(faults: Iterable[Fault]) -> str:
    counts = Counter(fault.what for fault in faults)
    return "; ".join(f"{what} ({count} times)" if count > 1 else what for what, count in counts.items())


def _app() -> Check:
    if importlib.util.find_spec("streamlit"):
        return Check("Reviewer app", "ok", "Streamlit is installed.")
    return Check("Reviewer app", "absent", "Run `python -m rolefit.start` in the checkout.")
