"""The classes of words in data/classes.toml."""

from __future__ import annotations

import tomllib
from pathlib import Path

from skfairsum.text.words import word_set

DATA = Path(__file__).parent / "data"
TABLES = tomllib.loads((DATA / "classes.toml").read_text("utf-8"))


def word_class(name: str) -> frozenset[str]:
    """`name` is a table and a key, such as "english.verbs"."""
    table, key = name.split(".")
    return word_set(TABLES[table][key])
