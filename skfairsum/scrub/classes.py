"""The classes of words in data/classes.toml, which has a table for each module that needs some."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

from skfairsum.text.words import word_set

DATA = Path(__file__).parent / "data"
TABLES = tomllib.loads((DATA / "classes.toml").read_text("utf-8"))


def word_classes(table: str) -> SimpleNamespace:
    """Each class of a table, as a set of words under its name."""
    return SimpleNamespace(**{name: word_set(words) for name, words in TABLES[table].items()})
