import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum import FairSumTransformer
from tests.helpers import QUICK, HashingEncoder

FIXTURES = Path(__file__).parent / "saved_models"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.fairsum"


def rewrite(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.dumps(json.loads(members["model.json"]) | changes)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_loaded_model_is_the_saved_one(fairsum, unseen, path):
    fairsum.set_params(alpha=0.8, min_sentences=1, always_drop=["smile", re.compile("Exams")])
    fairsum.save(path)
    loaded = FairSumTransformer.load(path)
    assert loaded.get_params() == fairsum.get_params()
    assert vars(loaded).keys() == vars(fairsum).keys()
    pd.testing.assert_frame_equal(
        loaded.explain(unseen).to_frame(), fairsum.explain(unseen).to_frame(), check_exact=True
    )


def test_the_file_holds_no_pickle_and_no_text(fairsum, path):
    fairsum.save(path)
    with zipfile.ZipFile(path) as archive:
        assert b"textbook" not in archive.read("model.json")
        for name in set(archive.namelist()) - {"model.json"}:
            assert np.load(archive.open(name), allow_pickle=False).dtype.kind in "fu"


@pytest.mark.parametrize("version", [1])
@pytest.mark.parametrize("selection", ["paper", "balanced"])
def test_models_of_every_format_version_open(version, selection):
    expected = json.loads((FIXTURES / f"v{version}-expected.json").read_text())
    model = FairSumTransformer.load(FIXTURES / f"v{version}-{selection}.fairsum")
    assert list(model.transform(expected["texts"])) == expected[selection]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"id,text\n",
        lambda content: content[: len(content) // 2],
        lambda content: content[:5000] + bytes(50) + content[5050:],
    ],
)
def test_a_damaged_file_is_refused(paper, path, damage):
    paper.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match="truncated or damaged"):
        FairSumTransformer.load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a skfairsum model"),
        ({"version": 99}, "Upgrade skfairsum"),
        (
            {"encoder": {"kind": "static", "source": None, "name": "static", "fingerprint": "0"}},
            "another encoder or has changed",
        ),
    ],
)
def test_a_foreign_or_newer_file_is_refused(paper, path, change, message):
    paper.save(path)
    rewrite(path, **change)
    with pytest.raises(ValueError, match=message):
        FairSumTransformer.load(path)


def test_another_encoder_is_refused(paper, path):
    paper.save(path)
    with pytest.raises(ValueError, match="made with the static encoder"):
        FairSumTransformer.load(path, encoder=HashingEncoder(256))


@pytest.mark.parametrize(
    "parameter",
    [
        {"always_drop": str.isupper},
        {"splitter": lambda text: [text]},
        {"encoder": HashingEncoder()},
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_code_is_refused_with_the_way_round(reviews, path, parameter):
    fairsum = FairSumTransformer(**parameter, **QUICK).fit(*reviews)
    with pytest.raises(ValueError, match=r"cannot store.*joblib\.dump"):
        fairsum.save(path)
    assert not path.exists()
