"""Auditing `redact`, alone and beside a model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum.datasets import make_evaluations
from skfairsum.text.words import count_words
from tests.audits import quick_attacker  # noqa: F401
from tests.cli.files import read

TEXTS = "staff.csv --text review --name name"
AUDIT = f"audit {TEXTS} --decision rating --sensitive gender"
WORDING = "--role tutor --always-drop smile|beard"


@pytest.fixture(autouse=True)
def staff(run):
    texts, ratings, gender = make_evaluations(60, random_state=0)
    texts += np.where(gender == "female", " Quill lost her way.", " Quill lost his way.")
    table = {"review": texts, "rating": ratings.round(), "gender": gender, "name": "Ari Quill"}
    pd.DataFrame(table).to_csv("staff.csv", index=False)


def test_the_audit_of_redact_measures_the_copy_that_redact_writes(run):
    run(f"redact {TEXTS} {WORDING} --out copy.csv")
    run(f"{AUDIT} {WORDING} --redact --out alone.json")
    said = run(f"{AUDIT} {WORDING} --selection faithful --out beside.json")
    alone, beside = (json.loads(Path(f"{n}.json").read_text()) for n in ("alone", "beside"))
    figures = alone["figures"]["Redaction"]
    kept, whole = read("copy.csv").summary, read("staff.csv").review
    share = count_words(list(kept)).sum() / count_words(list(whole)).sum()
    assert figures["words_kept"] == pytest.approx(share) and share != 1
    for name in ("words_kept", "leakage_auc", "mae"):
        assert beside["figures"]["Redacted"][name] == figures[name]
    assert f"with no model) leaves {100 * figures['leakage_auc']:.0f}" in said


def test_redact_takes_no_flags_of_a_model(run):
    assert "Leave out --length" in run(f"{AUDIT} --redact --length 50% --out a.html", 1)
