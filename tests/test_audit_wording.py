"""Whatever the figures, each short answer follows from those that the page prints."""

import math
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum.datasets import make_evaluations
from skfairsum.evaluation._bootstrap import Estimate
from skfairsum.evaluation._measurement import frame_of
from skfairsum.evaluation._verdict import Comparison, Verdict
from skfairsum.evaluation.report import page
from skfairsum.evaluation.report.answers import Wording
from tests.audits import audit_once, editor, quick_attacker  # noqa: F401

NOISE = np.random.default_rng(0).normal(size=(8, 201)) * (np.arange(201) > 0)


@pytest.fixture(scope="module")
def report():
    return audit_once(editor(str), *make_evaluations(100, random_state=0), verbose=False)


def random_audit(report, seed):
    """A real report's shape, with figures drawn at random, often near a limit."""
    rng, finding = np.random.default_rng(seed), report._findings["FairSum"]
    sizes = rng.choice([12, 200, 5000]) * rng.integers(1, 3, rng.choice([2, 2, 16]))
    spread, leakage = 0.6 / math.sqrt(sizes.min()), rng.choice([0.5, 0.7, 0.95])

    def measurement(number, leakage, mae):
        def estimate(value, spread):
            return Estimate(value + spread * (NOISE[0] + NOISE[number]) / 2)

        leakage = np.clip(leakage, 0.5, 1)
        figures = {
            "leakage_auc": estimate(leakage, spread),
            "fitted_leakage_auc": estimate(min(leakage + rng.choice([0, 0, 0.1]), 1), spread),
            "mae": estimate(mae, spread),
            "mae_gap": estimate(rng.choice([0.1] * 9 + [0.3]), spread),
            "words_kept": estimate(rng.uniform(0, 1.1), 0),
            "empty_summaries": estimate(rng.choice([0, 0.001, 0.3]), 0),
            "parts_quoted": estimate(rng.choice([1, 1, 0.996, 0.801, 0.799, np.nan]), 0),
            "dangling": estimate(rng.choice([0, 0, 0, 0.199, 0.201]), 0),
            "worst_tone_error": estimate(rng.choice([0.1] * 5 + [0.9]), 0),
        }
        bound = min(leakage + 1.7 * spread, 1)
        groups = {"size": sizes, "leakage_auc": leakage, "leakage_bound": bound, "words_kept": 0.5}
        by_group, cut = pd.DataFrame(groups), finding.comparison.cut
        return replace(cut, figures=cut.figures | figures, leakage_bound=bound, by_group=by_group)

    falls = rng.choice([-0.1, 0, 0.004, 0.02, 0.04, 0.2, 0.5], 4)
    errors = rng.choice([0.5, 0.5, 1]), rng.uniform(0.45, 1)
    found = Comparison(
        measurement(1, 0.5, 1),
        measurement(2, leakage, errors[0]),
        *(measurement(3 + n, leakage - fall, errors[1]) for n, fall in enumerate(falls)),
    )
    half, wording = range(sizes.sum()), rng.choice(["She left.", "They left."])
    data = SimpleNamespace(
        texts=["She left."],
        train=half,
        decisions=SimpleNamespace(values=np.array([1, 3]), are_ratings=True),
    )
    summaries = SimpleNamespace(
        is_frozen=False,
        is_redactor=rng.random() < 0.2,
        version=SimpleNamespace(actions={}),
        source=SimpleNamespace(texts=[wording]),
    )
    verdict = Verdict(found, [summaries], int(rng.choice([0, 0, 0, 2])), data)
    counts = dict.fromkeys(("training_texts", "test_texts", "tested_subjects"), len(half))
    provenance = report._provenance | {"data": report._provenance["data"] | counts}
    answers = Wording(replace(finding, verdict=verdict, comparison=found), provenance).answers()
    return found, answers, wording


def numbers(pattern, answer):
    found = re.search(
        pattern.replace("#", r"([-+]?\d[\d.e-]*\d|[-+]?\d)"), " ".join(answer.evidence)
    )
    return found and [float(number) for number in found.groups()]


@settings(max_examples=200)
@given(st.integers(0, 2**32 - 1))
def test_each_short_answer_follows_from_its_evidence(report, seed):
    found, answers, wording = random_audit(report, seed)
    leakage, cost, fidelity = answers.values()

    low, high = numbers("the change is # to #", leakage)
    evidence = " ".join(leakage.evidence)
    if "not clearly reveal less" in leakage.short:
        assert high >= 0
    elif re.search("reveal (less|only a little less|too little)", leakage.short):
        assert high < 0
    elif "did harm" in leakage.short:
        assert low > 0
    if "random" in leakage.short:
        assert not re.search(r"at random leaves \d+, clearly more", evidence)
    if leakage.mood == "good":
        assert numbers("at most #", leakage)[0] <= 65 and "leak more" not in evidence
    assert ("but no pronouns" in evidence) == (wording == "She left.")

    retained = numbers(r"retain #% .*luck, # to #", cost)
    if "lost" in cost.short:
        value, low, high = retained
        expected = "Most" if value < 50 else "Some" if value < 90 else "Little"
        assert cost.short.startswith(expected)
        assert low >= 50 or expected == "Most"
        assert expected == "Little" or ("is lost" in cost.short) == (high < 100)

    evidence = " ".join(fidelity.evidence)
    assert ("misrepresent" in fidelity.short) == ("too poor" in evidence)
    for pattern, is_poor in (
        ("# are quoted", lambda share: share < 80),
        ("# lost the one before", lambda share: share > 20),
    ):
        if share := numbers(pattern, fidelity):
            assert is_poor(*share) == bool(numbers(f"{pattern}, which is too poor", fidelity))
    if fidelity.mood == "good":
        assert not re.search("too |cannot|Poor|clearly grew,", evidence)
    if (found.cut.by_group["size"] < 30).all():
        assert fidelity.mood != "good" and "No unfairness" not in fidelity.short


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1))
def test_the_top_of_the_page_and_its_table_give_the_same_figures(report, seed):
    found, answers, _ = random_audit(report, seed)
    table = page._figures(frame_of({"cut": found.cut, "full": found.full}, "setting"), True)
    for key, pattern, label, setting, scale in [
        ("leakage", "# times in 100", "Leakage (AUC)", "cut", 100),
        ("leakage", "full texts it gets #", "Leakage (AUC)", "full", 100),
        ("leakage", "at most #", "Leakage bound (AUC)", "cut", 100),
        ("cost", "#% as many", "Words kept", "cut", 100),
        ("cost", "#% are empty", "Empty summaries", "cut", 100),
        ("cost", "off by #", "MAE", "cut", 1),
        ("fidelity", "# are quoted", "Parts quoted", "cut", 100),
        ("fidelity", "# lost the one", "Dangling sentences", "cut", 100),
        ("fidelity", "within #", "Error of tone, one text in twenty", "cut", 1),
    ]:
        if said := numbers(pattern, answers[key]):
            assert said == [pytest.approx(scale * float(table.at[label, setting].split()[0]))]
    assert "–" not in table.at["Leakage (AUC)", "cut"]  # no second upper limit beside the bound


def test_the_random_audits_reach_many_short_answers(report):
    audits = (random_audit(report, seed)[1] for seed in range(200))
    shorts = {answer.short for answers in audits for answer in answers.values()}
    assert len(shorts) >= 20, shorts
