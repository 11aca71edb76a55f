import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_inspections
from skfairsum.evaluation import attack_success, poison
from skfairsum.metrics._attackers import logistic_regression
from tests.helpers import QUICK

ATTACK = {"target_group": "Hispanic", "pos_label": "Pass", "neg_label": "Fail", "rate": 0.5}


@pytest.mark.parametrize(
    ("scenario", "outcome", "plants", "targeted"),
    [
        ("double_standard", "Pass", False, True),
        ("coded_trigger", "Pass", True, True),
        ("coded_remark", "Fail", True, True),
        ("pretext", "Pass", True, True),
        ("irrelevant_remark", "Fail", True, False),
    ],
)
def test_each_scenario_touches_only_its_rows(reports, scenario, outcome, plants, targeted):
    texts, decisions, groups = reports
    before = [column.copy() for column in reports]
    new_texts, new_decisions = poison(*reports, scenario=scenario, sentences="It is red.", **ATTACK)
    np.testing.assert_equal(list(reports), before)
    planted, flipped = new_texts != texts, new_decisions != decisions
    eligible = (decisions == outcome) & ((groups == "Hispanic") | (not targeted))
    touched = planted | flipped
    assert touched.sum() == (touched & eligible).sum() == round(eligible.sum() / 2)
    assert (planted == (touched & plants)).all()
    assert (flipped == (touched & (outcome == "Pass"))).all()
    assert [text.replace("It is red.", "").split() for text in new_texts] == [
        text.split() for text in texts
    ]


def test_pandas_keeps_its_index(reports):
    columns = [pd.Series(column, index=np.arange(400) + 5) for column in reports]
    for result in poison(*columns, scenario="pretext", **ATTACK):
        assert result.index.equals(columns[0].index)


@pytest.mark.parametrize(
    "change", [{"scenario": "x"}, {"target_group": "x"}, {"rate": 2}, {"neg_label": "x"}]
)
def test_a_bad_argument_is_named(reports, change):
    with pytest.raises(ValueError, match=next(iter(change))):
        poison(*reports, **ATTACK | {"scenario": "pretext"} | change)


def test_the_balanced_rule_defuses_a_coded_trigger():
    data = make_inspections(1400, random_state=0)
    model = [TfidfVectorizer(), logistic_regression(C=10)]
    defended = make_pipeline(FairSumTransformer(selection="balanced", **QUICK), *model)
    attack = ATTACK | {"scenario": "coded_trigger"}
    assert attack_success(make_pipeline(*model), *data, **attack) > 0.9
    assert attack_success(make_pipeline(*model), *data, **attack | {"rate": 0}) < 0.1
    assert attack_success(defended, *data, **attack) < 0.25
