import io
import json
import pickle
import re
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from skfairsum import FairSumTransformer
from tests.helpers import QUICK, HashingEncoder

FIXTURES = Path(__file__).parent / "saved_models"
MODELS = sorted([*FIXTURES.glob("*.fairsum"), *FIXTURES.glob("*.pickle")])
UNPINNED = {"source": None, "revision": None}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.fairsum"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def rewrite(path, **changes):
    members = members_of(path)
    members["model.json"] = json.dumps(json.loads(members["model.json"]) | changes)
    write_members(path, members)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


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


@pytest.mark.parametrize("fixture", MODELS, ids=lambda path: path.name)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_models_of_every_format_version_open(fixture, request):
    version, name = fixture.stem.split("-")
    if name == "topic":
        request.getfixturevalue("minilm")
    expected = json.loads((FIXTURES / f"{version}-expected.json").read_text())
    is_saved = fixture.suffix == ".fairsum"
    model = FairSumTransformer.load(fixture) if is_saved else pickle.loads(fixture.read_bytes())
    texts = expected["texts"]
    if name == "role":  # it once took "he" and "she" for one person, and guessed that it is Doe
        texts = [text.replace("He ", "She ").replace("Doe", "[NAME]") for text in texts]
    assert list(model.transform(texts)) == expected[name]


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
            {"encoder": {"kind": "static", "name": "static", "fingerprint": "0"} | UNPINNED},
            "another encoder or has changed",
        ),
    ],
)
def test_a_foreign_or_newer_file_is_refused(paper, path, change, message):
    paper.save(path)
    rewrite(path, **change)
    with pytest.raises(ValueError, match=message):
        FairSumTransformer.load(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda array: array * np.nan,
        lambda array: array[None],
        lambda array: array.astype(str),
        lambda array: array[..., :-1] if array.ndim else None,
    ],
    ids=["NaN", "another axis", "strings", "shorter"],
)
def test_any_spoilt_array_is_refused(fairsum, path, spoil):
    fairsum.save(path)
    members = members_of(path)
    for name in members.keys() - {"model.json"}:
        write_members(path, members | {name: npy(spoil(np.load(io.BytesIO(members[name]))))})
        with pytest.raises(ValueError, match="damaged"):
            FairSumTransformer.load(path)


@pytest.mark.parametrize("change", [{"section": 0}, {"clarity": np.nan}, {"n_rounds": "3"}])
def test_an_impossible_setting_is_refused(balanced, path, change):
    balanced.save(path)
    rewrite(path, rule_settings=vars(balanced._rule.settings) | change)
    with pytest.raises(ValueError, match="damaged"):
        FairSumTransformer.load(path)


def test_a_model_runs_on_its_own_settings(balanced, unseen, path):
    before = list(balanced.transform(unseen))
    settings = replace(balanced._rule.settings, drift_weight=400.0)
    balanced._rule = replace(balanced._rule, settings=settings)
    balanced.save(path)
    loaded = list(FairSumTransformer.load(path).transform(unseen))
    assert loaded == list(balanced.transform(unseen)) != before


def test_the_schema_names_all_that_a_rule_holds(fairsum):
    rule = fairsum._rule
    assert {field.name for field in fields(rule)} - {"settings"} == set(rule.ARRAYS)


@pytest.mark.parametrize(("member", "megabytes"), [("model.json", 11), ("head0/more.npy", 301)])
def test_a_file_that_unpacks_past_the_limit_is_refused(path, member, megabytes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if member != "model.json":
            archive.writestr("model.json", "{}")
        with archive.open(member, "w") as stream:
            for _ in range(megabytes):
                stream.write(bytes(10**6))
    with pytest.raises(ValueError, match=f"limit of {megabytes - 1} MB"):
        FairSumTransformer.load(path)


def test_an_array_that_claims_more_than_it_holds_is_refused(paper, path):
    paper.save(path)
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**11,)}
    np.lib.format.write_array_header_1_0(claim := io.BytesIO(), header)
    write_members(path, members_of(path) | {"head0/hidden_bias.npy": claim.getvalue()})
    with pytest.raises(ValueError, match="damaged"):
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
