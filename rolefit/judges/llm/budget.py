"""Token counts that err high, because Ollama silently drops the start of a prompt that is too long."""

import functools
import math
from typing import TYPE_CHECKING

from rolefit.hub import DownloadError, model_file

if TYPE_CHECKING:
    import tiktoken

_GPT2 = ("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e")


@functools.cache
def _encoding() -> "tiktoken.Encoding | None":
    """GPT-2's encoding, which is less dense than a newer model's. tiktoken's own download has no time-out."""
    from tiktoken import Encoding
    from tiktoken.load import data_gym_to_mergeable_bpe_ranks
    from tiktoken_ext.openai_public import r50k_pat_str

    try:
        ranks = data_gym_to_mergeable_bpe_ranks(model_file(*_GPT2, "merges.txt"), model_file(*_GPT2, "vocab.json"))
    except (DownloadError, OSError):
        return None
    return Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})


def count_tokens(text: str) -> int:
    digits = sum(map(str.isdigit, text))  # many models spend a token on each
    if encoding := _encoding():
        return math.ceil(len(encoding.encode(text, disallowed_special=())) * 1.15) + digits
    wide = len(text.encode()) - len(text)
    return math.ceil(len(text) / 2) + 2 * wide + digits


def clip(text: str, tokens: int) -> str:
    """The start of the text, within so many tokens."""
    while (needed := count_tokens(text)) > tokens and text:
        text = text[: min(len(text) - 1, len(text) * max(tokens, 0) // needed)]
    return text
