"""The default encoder: a table of token vectors that is installed with the package."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from skfairsum._core.runtime import thread_map
from skfairsum.encoders._base import FileEncoder, load_tokenizer, unit_length

# No token spans two words, so this changes no result, and lets the tokenizer cache words.
_BY_WORD = {
    "type": "Split",
    "pattern": {"String": "▁"},
    "behavior": "MergedWithNext",
    "invert": False,
}
_SENTENCES_PER_BLOCK = 512


@dataclass(frozen=True)
class StaticEncoder(FileEncoder):
    """The mean of a sentence's token vectors, at unit length: ``encoder="static"``.

    It needs no download. The 256-dimensional table ships in the ``wordllama`` package (MIT)
    and was trained from the token tables of Llama 2 and Phi-3. It ignores case and word order.

    Examples
    --------
    >>> from skfairsum.encoders import StaticEncoder
    >>> StaticEncoder().encode(["The floor was clean.", "Mice were seen."]).shape
    (2, 256)
    """

    def _encode(self, sentences: list[str]) -> np.ndarray:
        tokenizer, table = _load(*self._files())
        lowered = [sentence.lower() for sentence in sentences]
        tokens: list[int] = []
        offsets = [0]
        # One encoding at a time: a list of lists would keep the garbage collector busy.
        for encoding in tokenizer.encode_batch(lowered, add_special_tokens=False):
            tokens += encoding.ids
            offsets.append(len(tokens))
        bags = sparse.csr_array(
            (np.ones(len(tokens), np.float32), np.array(tokens, np.int32), offsets),
            shape=(len(sentences), len(table)),
        )
        starts = range(0, len(sentences), _SENTENCES_PER_BLOCK)
        blocks = [bags[start : start + _SENTENCES_PER_BLOCK] for start in starts]
        return np.vstack(thread_map(lambda block: unit_length(block @ table), blocks, None))

    def _files(self) -> list[Path]:
        # Never imported: that would reconfigure logging, and its loader goes online.
        spec = find_spec("wordllama")
        if spec is None or spec.origin is None:
            raise ImportError(
                'encoder="static" needs its token table: pip install wordllama==0.4.0.post1'
            )
        folder = Path(spec.origin).parent
        return [
            folder / "tokenizers" / "l2_supercat_tokenizer_config.json",
            folder / "weights" / "l2_supercat_256.safetensors",
        ]


@cache
def _load(tokenizer_file: Path, table_file: Path) -> tuple[Any, np.ndarray]:
    from safetensors.numpy import load_file

    (table,) = load_file(table_file).values()
    return load_tokenizer(tokenizer_file, pre_tokenizer=_BY_WORD), table.astype(np.float32)
