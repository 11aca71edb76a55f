"""The default encoder: a table of token vectors that is installed with the package."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from skfairsum._core.ragged import runs
from skfairsum._core.vocabulary import Vocabulary
from skfairsum.encoders._base import FileEncoder, load_tokenizer, unit_length

# No token spans two words, so this changes no result, and lets the tokenizer cache them.
_BY_WORD = {
    "type": "Split",
    "pattern": {"String": "▁"},
    "behavior": "MergedWithNext",
    "invert": False,
}
_END = "</s>"  # a special token: what follows it is tokenized as a new text
_BYTES_PER_CALL = 8000  # a longer input would start the tokenizer's threads, which obey no limit
_loading = Lock()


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
        with _loading:
            tokenizer, table = _load(*self._files())
        # Beyond ASCII, Arrow's lower case is not Python's.
        lowered = [sentence if sentence.isascii() else sentence.lower() for sentence in sentences]
        array = pc.ascii_lower(pa.array(lowered, pa.large_string()))
        # "▁" is the tokenizer's own space. It keeps "<s>" and the like beside their neighbours.
        array = pc.replace_substring(pc.replace_substring(array, " <", "▁<"), "> ", ">▁")
        vocabulary = Vocabulary.of_array(array)
        layout, tokens = vocabulary.spell(*_tokenize(tokenizer, vocabulary.distinct))
        bags = sparse.csr_array(
            (np.ones(len(tokens), np.float32), tokens, layout.offsets),
            shape=(len(sentences), len(table)),
        )
        return unit_length(bags @ table)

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


def _tokenize(tokenizer: Any, words: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The words' tokens, and how many each word has."""
    sizes = pc.binary_length(words).to_numpy() + len(_END)
    edges = [0, *(run.stop for run in runs(sizes, _BYTES_PER_CALL))]
    blocks = pc.binary_join(pa.ListArray.from_arrays(edges, words), pa.scalar(_END, words.type))
    found: list[int] = []
    for block in blocks.to_pylist():
        found += tokenizer.encode(block + _END, add_special_tokens=False).ids
    tokens = np.array(found, np.intp)
    ends = np.flatnonzero(tokens == tokenizer.token_to_id(_END))
    ends = ends[np.cumsum(pc.count_substring(words, _END).to_numpy() + 1) - 1]
    return np.delete(tokens, ends), np.diff(ends, prepend=-1) - 1


@cache
def _load(tokenizer_file: Path, table_file: Path) -> tuple[Any, np.ndarray]:
    from safetensors.numpy import load_file

    (table,) = load_file(table_file).values()
    return load_tokenizer(tokenizer_file, pre_tokenizer=_BY_WORD), table.astype(np.float32)
