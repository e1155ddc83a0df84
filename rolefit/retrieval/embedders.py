"""Chooses the embedder of a run, and a fallback if the local model cannot be downloaded."""

from collections.abc import Callable
from typing import NamedTuple

from rolefit.disclosure import Disclosure
from rolefit.endpoint import Endpoint, EndpointError
from rolefit.hub import DownloadError
from rolefit.retrieval import local
from rolefit.retrieval.remote import EndpointEmbedder
from rolefit.retrieval.vectors import Embedder

FALLBACK_MODEL = "nomic-embed-text"


class Choice(NamedTuple):
    embedder: Embedder | None
    setting: str
    """The value of --embeddings that gives this embedder with no fallback."""
    fallback: str | None = None
    """Why it is not the one that was asked for."""


def choose_embedder(wanted: str, endpoint: Endpoint, say: Callable[[str], None]) -> Choice:
    if wanted == "off":
        return Choice(None, wanted)
    if wanted != "local":
        return Choice(_from_endpoint(endpoint, wanted, say), wanted)
    if not local.is_downloaded():
        say(f"Downloading the embedding model {local.REPOSITORY} (24 MB) from huggingface.co, once.")
    try:
        local.download()
        return Choice(local.LocalEmbedder(), wanted)
    except DownloadError as error:
        try:
            embedder = _from_endpoint(endpoint, FALLBACK_MODEL, say)
        except EndpointError:
            remedy = f"Run again when online, or run `ollama pull {FALLBACK_MODEL}`."
            return Choice(None, "off", f"{error} This run uses keywords alone, and misses paraphrases. {remedy}")
        return Choice(embedder, FALLBACK_MODEL, f"{error} This run uses {embedder.name} instead.")


def _from_endpoint(endpoint: Endpoint, model: str, say: Callable[[str], None]) -> EndpointEmbedder:
    embedder = EndpointEmbedder(endpoint, model)
    if destination := endpoint.destination(embedder.model):
        say(Disclosure(f"Resume text will leave this machine: it goes to {destination} to be embedded."))
    return embedder
