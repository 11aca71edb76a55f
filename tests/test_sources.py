"""The frame of `read_texts` keeps each text's subject and cells through pandas."""

import pickle

import pandas as pd
import pytest

from skfairsum import Redactor, read_texts
from skfairsum.review.record import record_of

ROWS = {"who": ["a", "b", "a", "c"], "review": ["Clear. Kind.", "Good.", "Late.", "Fair."]}


@pytest.fixture
def frame(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "in.csv", index=False)
    return read_texts(tmp_path / "in.csv", text="review", subject="who")


def traced(X):
    record = record_of(Redactor(text_column="review").explain(X))
    return sorted(zip(record["subject"], record["source_row"], strict=True))


def merged(frame):
    return pd.DataFrame({"who": ["c", "b", "a"], "year": 2024}).merge(frame)


@pytest.mark.parametrize(
    "step",
    [
        lambda frame: frame["review"],
        lambda frame: frame["review"].str.replace("Kind", "Very kind indeed"),
        lambda frame: frame.astype({"review": "string"}),
        lambda frame: frame.sort_values("review", ascending=False).reset_index(drop=True),
        lambda frame: pd.concat([frame[1:], frame[:1]]),
        lambda frame: pickle.loads(pickle.dumps(frame)),
        lambda frame: frame.astype(str),
        merged,
        lambda frame: merged(frame).assign(review=lambda own: own["review"].str.upper()),
        lambda frame: pickle.loads(pickle.dumps(merged(frame))),
    ],
)
def test_sources_last(frame, step):
    assert {type(text) for text in frame["review"]} == {str}
    assert traced(step(frame)) == [("a", 2), ("a", 2), ("a", 4), ("b", 3), ("c", 5)]


def test_a_text_that_cannot_be_traced_gets_nobody_elses_subject(frame):
    changed = frame["review"][::-1].reset_index(drop=True).replace("Good.", "Bad.")
    with pytest.warns(UserWarning, match="1 text from read_texts"):
        sources = Redactor().explain(changed).sources
    assert [source and source.subject for source in sources] == ["c", None, "a"]


def test_two_files_keep_their_own_names(tmp_path):
    frames = []
    for name in ("Quill", "Marsh"):
        (path := tmp_path / f"{name}.csv").write_text(f"name,review\n{name},{name} is fair.\n")
        frames.append(read_texts(path, text="review", name="name").drop(columns="name"))
    both = pd.concat([*frames, pd.DataFrame({"review": ["Late."]})], ignore_index=True)
    assert list(Redactor().transform(both)) == ["The person is fair."] * 2 + ["Late."]


def test_a_merge_of_two_files_knows_which_the_texts_are_from(frame, tmp_path):
    (tmp_path / "b.csv").write_text("who,note\nc,One.\nb,Two.\na,Three.\n")
    notes = read_texts(tmp_path / "b.csv", text="note", subject="who")
    assert traced(notes.merge(frame)) == traced(frame)


def test_no_subject_reaches_a_file_unseen_and_the_loss_is_told(frame, tmp_path):
    frame.drop(columns="who").to_parquet(tmp_path / "texts.parquet")
    saved = pd.read_parquet(tmp_path / "texts.parquet")
    assert saved.attrs == {"skfairsum": {}}
    assert list(saved["skfairsum_source_review"]) == ["row 2", "row 3", "row 5"]
    with pytest.warns(UserWarning, match="3 texts from read_texts"):
        Redactor().explain(saved)
