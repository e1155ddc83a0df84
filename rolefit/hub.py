"""Files from Hugging Face, downloaded once into its usual cache."""

import logging
import os

from rolefit.errors import RolefitError


class DownloadError(RolefitError):
    """A model's file is neither in the cache nor to be had."""


def cached_file(repository: str, revision: str, name: str) -> str | None:
    """The file's path if it has been downloaded. Touches no network."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repository, name, revision=revision)
    return path if isinstance(path, str) else None


def model_file(repository: str, revision: str, name: str) -> str:
    """The file's path, after a download if this is its first use."""
    if path := cached_file(repository, revision, name):
        return path
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # our one message replaces its line for each retry
    try:
        return hf_hub_download(repository, name, revision=revision, token=False)
    except Exception as error:  # the network, a proxy, the disk and the hub each raise their own kinds
        raise DownloadError(f"{repository} could not be downloaded ({type(error).__name__}).") from error
