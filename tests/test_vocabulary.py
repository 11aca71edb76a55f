"""Working on each distinct word once gives what working on each sentence would."""

import re
import zlib
from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from skfairsum.encoders import StaticEncoder
from skfairsum.encoders._base import unit_length
from skfairsum.encoders._static import _load
from skfairsum.rules.probes.features import _phrases
from skfairsum.text.spelling import plain_line

ODD = ["<s>", "</s>", "<unk>", "<", ">", "</", "s>", "▁", "Σ", "ΟΔΟΣ", "İ", "ß", "'", ".", "|", "_"]
ODD += ["老师", "ก", "e\u0301", "नमस्ते", "²", "🙂", "The", "unforeseeable", " ", " ", " "]
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # saved models hold the hashes of such words


def sentences_of(pieces):
    return st.lists(st.lists(st.sampled_from(pieces), max_size=9).map("".join), min_size=1)


@given(sentences_of(ODD))
@example([f"room {n} <s> seat{n}" for n in range(2000)])
def test_static_vectors_are_those_of_whole_sentences(sentences):
    encoder = StaticEncoder()
    tokenizer, table = _load(*encoder._files())
    sums = np.zeros((len(sentences), table.shape[1]), np.float32)
    for total, sentence in zip(sums, sentences, strict=True):
        for token in tokenizer.encode(plain_line(sentence).lower(), add_special_tokens=False).ids:
            total += table[token]
    np.testing.assert_array_equal(encoder.encode(sentences), unit_length(sums))


@given(sentences_of([*ODD, "\n", "\xa0", "\ud800", "\0"]))
@example([f"A{chr(code)}b" for code in range(300)])
def test_hashes_are_those_of_whole_sentences(sentences):
    expected = Counter()
    for row, sentence in enumerate(sentences, 7):
        words = re.findall(f"[^\\W{UNSPACED}]+|[{UNSPACED}]", sentence.lower())
        hashes = [zlib.crc32(word.encode()) for word in words]
        hashes += [(first * 0x9E3779B1 + second) % 2**32 for first, second in pairwise(hashes)]
        expected.update((row, value) for value in hashes)
    assert Counter(divmod(use, 2**32)[::-1] for use in _phrases(sentences, 7).tolist()) == expected
