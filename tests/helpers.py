"""Settings and stand-ins that several test files use."""

import os
import subprocess
import sys
import textwrap
import zlib
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

ROOT = Path(__file__).parents[1]
KERNELS = [
    ".".join(source.relative_to(ROOT).with_suffix("").parts)
    for source in (ROOT / "skfairsum").rglob("*.c")
]
QUICK = {"n_filters": 12, "n_hidden": 8, "max_epochs": 6, "learning_rate": 0.01, "random_state": 0}
BRIEF = QUICK | {"max_epochs": 1}  # where nothing checks what is learned
PUBLISHED = {"scrubber": None, "cv": None, "drop_giveaways": False, "min_sentences": 0}


def quick(selection, **network):
    """The parameters of a quick fit. The faithful rule has no network to make quick."""
    return {"selection": selection} | (
        {"random_state": 0} if selection == "faithful" else QUICK | network
    )


_FRAGMENTS = [
    *("The floor was wet", "great", "Take", "NO HOT WATER", "Dr", "e.g", "32", "3.5", "it's", "a"),
    *("a long line that a mail program has wrapped", "RAW MEAT WAS STORED ABOVE THE SALAD"),
    *("老师很好", "Привет", "مرحبا", "नमस्ते", "🙂", "é", "\ud800", "Comments:"),
    *(
        " ",
        " ",
        " ",
        ". ",
        ".",
        "! ",
        "?",
        "...",
        "。",
        ", ",
        "; ",
        " - ",
        " | ",
        "• ",
        "\t",
        "\xa0",
    ),
    *(" :) ", "[1]", "an A", "prof", "etc", "I", "lol", "’", "…", "\u200b", "ﬁ", "e\u0301", "**"),
    *("\n", "\r\n", "\n\n", "\n- ", '"', "“", "”", "(", ")", "'"),
]
messy_texts = st.lists(st.sampled_from(_FRAGMENTS), max_size=40).map("".join) | st.text(max_size=80)


class HashingEncoder:
    """A user's own encoder, which remembers what it was asked."""

    def __init__(self, size=16):
        self.size, self.seen = size, []

    def encode(self, sentences):
        self.seen += sentences
        vectors = np.zeros((len(sentences), self.size))
        for vector, sentence in zip(vectors, sentences, strict=True):
            for word in sentence.split():
                vector[zlib.crc32(word.encode()) % self.size] += 0.3
        return vectors

    def __getstate__(self):
        return {"size": self.size, "seen": []}


def run_python(code, cwd=None, **environment):
    """Run code in a new interpreter, which must succeed."""
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env={k: v for k, v in os.environ.items() if not k.startswith("TF_")} | environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done
