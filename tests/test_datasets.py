import io
import json
import traceback
import zipfile

import numpy as np
import pandas as pd
import pytest
import shapefile

from skfairsum.datasets import (
    _chicago,
    _teaching,
    fetch_chicago_inspections,
    fetch_teaching_evaluations,
    make_evaluations,
    make_inspections,
)
from tests.loopback import Reply


@pytest.mark.parametrize("make", [make_inspections, make_evaluations])
def test_synthetic_corpora_follow_their_seed(make):
    first, again, other = (make(50, random_state=seed) for seed in (0, 0, 1))
    np.testing.assert_equal(first, again)
    assert len({*first[0], *other[0]}) == 100
    assert not any("{" in text for text in first[0])


INSPECTIONS = pd.DataFrame(
    [
        ("1", "007", "2010-01-01T00:00:00.000", "Pass", 'Wet, "very"\nwet.', "0.5", "0.5"),
        ("2", "0", "2013-10-31T00:00:00.000", "Fail", "Mice.", "0.5", "1.5"),
        ("3", "007", "2013-11-01T00:00:00.000", "Pass w/ Conditions", "Café.", "0.5", "0.5"),
        ("4", "8", "2015-01-01T00:00:00.000", "Pass", "Too late.", "0.5", "0.5"),
        ("5", "8", "2012-01-01T00:00:00.000", "No Entry", "Closed.", "0.5", "0.5"),
        ("6", "8", "2012-01-01T00:00:00.000", "Pass", "", "0.5", "0.5"),
        ("7", "8", "2012-01-01T00:00:00.000", "Pass", "In the lake.", "9", "9"),
    ],
    columns=_chicago._API_COLUMNS,
)
POPULATION = [
    [
        *(f"B03002_0{n}E" for n in ("03", "04", "06", "12")),
        "state",
        "county",
        "tract",
        "block group",
    ],
    ["9", "80", "1", "10", "17", "031", "010100", "1"],
    ["9", "8", "1", "10", "17", "031", "010100", "2"],
]


def block_groups():
    parts = {kind: io.BytesIO() for kind in ("shp", "shx", "dbf")}
    with shapefile.Writer(**parts) as writer:
        writer.field("GEOID10", "C", 12)
        for x in (0, 1):
            writer.poly([[(x, 0), (x, 1), (x + 1, 1), (x + 1, 0), (x, 0)]])
            writer.record(f"17031010100{x + 1}")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for kind, part in parts.items():
            archive.writestr(f"cook.{kind}", part.getvalue())
    return content.getvalue()


def page(query):
    start = int(query["$offset"])  # three rows, however many were asked for
    return Reply(INSPECTIONS[start : start + 3].to_csv(index=False).encode())


KEY = "0123secret"
KEY_PAGE = b"<html><head><title>Invalid Key</title></head></html>"


def population(query):
    return Reply(json.dumps(POPULATION).encode() if query["key"] == KEY else KEY_PAGE)


@pytest.fixture
def chicago(server, monkeypatch, tmp_path):
    monkeypatch.setenv("CENSUS_API_KEY", KEY)
    server.routes = {
        "/INSPECTIONS": page,
        "/BLOCK_GROUPS": lambda query: Reply(block_groups()),
        "/POPULATION": population,
    }
    for path in server.routes:
        monkeypatch.setattr(_chicago, f"{path[1:]}_URL", server.url + path)
    return lambda **options: fetch_chicago_inspections(data_home=tmp_path, delay=0, **options)


def check_inspections(bunch):
    assert list(bunch.data) == ['Wet, "very"\nwet.', "Mice.", "Café."]
    assert list(bunch.target) == ["Pass", "Fail", "Pass w/ Conditions"]
    assert list(bunch.sensitive_features) == ["Black", "Hispanic", "Black"]
    assert list(bunch.groups) == ["007", "inspection 2", "007"]
    assert [list(rows) for rows in bunch.split] == [[0, 1], [2]]
    assert sum(bunch.left_out.values()) == 4


def test_inspections_are_paged_and_cached(chicago, server, monkeypatch):
    check_inspections(chicago())
    assert server.requests.count("/INSPECTIONS") == 4
    server.requests.clear()
    monkeypatch.delenv("CENSUS_API_KEY")
    check_inspections(chicago(download_if_missing=False))
    assert not server.requests


FIRST_PAGE = page({"$offset": 0}).body


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=503),
        Reply(status=429),
        Reply(status=408),
        Reply(b"<html>Down for maintenance</html>\n"),
        Reply(),
        Reply(FIRST_PAGE[:-9], missing_bytes=9),
        Reply(FIRST_PAGE[:-9], states_length=False),
        Reply(FIRST_PAGE[: FIRST_PAGE.index(b"wet.")], states_length=False),
    ],
)
def test_failed_and_short_replies_are_asked_for_again(chicago, server, fault):
    server.faults = {path: [fault, fault] for path in server.routes}
    check_inspections(chicago())


def test_a_failed_download_caches_nothing(chicago, server, tmp_path):
    server.faults["/INSPECTIONS"] = [Reply(FIRST_PAGE), *[Reply(status=500)] * 2]
    with pytest.raises(OSError, match="inspections_file"):
        chicago(n_retries=1)
    assert [path.name for path in tmp_path.iterdir()] == ["cook_population.json"]
    with pytest.raises(OSError, match="download_if_missing"):
        chicago(download_if_missing=False)


@pytest.mark.parametrize(("key", "requests"), [(" ", []), ("wrong", ["/POPULATION"])])
def test_the_key_is_asked_for_before_the_large_files(chicago, server, monkeypatch, key, requests):
    monkeypatch.setenv("CENSUS_API_KEY", key)
    with pytest.raises(OSError, match=r"key_signup.*CENSUS_API_KEY.*population_file"):
        chicago(n_retries=0)
    assert server.requests == requests


def test_an_error_never_shows_the_key(chicago, server):
    server.faults["/POPULATION"] = [Reply(b"\xff bad request: key=" + KEY.encode())]
    with pytest.raises(OSError, match="bad request") as caught:
        chicago(n_retries=0)
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_inspections_from_the_portals_export(chicago, server, tmp_path):
    names = ["Inspection ID", "License #", "Inspection Date", "Results", "Violations"]
    export = INSPECTIONS.set_axis([*names, "Latitude", "Longitude"], axis=1)
    export["Inspection Date"] = pd.to_datetime(export["Inspection Date"]).dt.strftime("%m/%d/%Y")
    files = {
        name: tmp_path / f"{name}.csv" for name in ("inspections", "block_groups", "population")
    }
    export.to_csv(files["inspections"], index=False, encoding="cp1252")
    files["block_groups"].write_bytes(block_groups())
    files["population"].write_text(json.dumps(POPULATION), "utf-8-sig")
    with pytest.warns(UserWarning, match="Windows-1252"):
        check_inspections(chicago(**{f"{name}_file": path for name, path in files.items()}))
    assert not server.requests


REVIEWS = pd.DataFrame(
    [("Ana Doe", "North", "Nursing department", 4.5, "Doe knows her field.", "female")] * 5
    + [("Ana Doe", "South", "Computer Science", 2.0, "He is late.", "unknown")] * 6
    + [("Bo Roe", "North", "History", 3.0, "Fine.", "male")] * 4
    + [("BO  ROE", "north", "History", 3.0, "Fine.", "male")]
    + [("Cy Poe", "North", "History", 3.0, "Fine.", "male")] * 4
    + [("Cy Poe", "North", "History", 3.0, "No Comments", "male")],
    columns=_teaching._COLUMNS,
).to_csv(index=False)


@pytest.fixture
def teaching(server, monkeypatch, tmp_path):
    server.routes["/reviews"] = lambda query: Reply(REVIEWS.encode())
    monkeypatch.setattr(_teaching, "REVIEWS_URL", f"{server.url}/reviews")
    return lambda **options: fetch_teaching_evaluations(data_home=tmp_path, delay=0, **options)


def test_reviews_are_merged_by_instructor(teaching, server):
    bunch = teaching()
    assert list(bunch.target) == [4.5, 2, 3]
    assert list(bunch.sensitive_features) == ["female", "male", "male"]
    assert bunch.data[0] == "\n".join(["Knows field."] * 5)
    assert bunch.left_out["fewer than 5 reviews"] == 1
    assert teaching(scrub=False).data[1].startswith("He is late.")
    assert list(teaching(fields="female-dominated").target) == [4.5]
    assert list(teaching(fields="male-dominated").target) == [2]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=502),
        Reply(REVIEWS.encode()[:300], missing_bytes=50),
        Reply(REVIEWS.encode()[:300], states_length=False),
    ],
)
def test_short_reviews_are_asked_for_again(teaching, server, fault):
    server.faults["/reviews"] = [fault]
    assert len(teaching().data) == 3


@pytest.mark.parametrize("status", [400, 403, 404, 410])
def test_a_refusal_is_not_asked_for_again(teaching, server, status):
    server.faults["/reviews"] = [Reply(status=status)]
    with pytest.raises(OSError, match=f"{status}.*reviews_file") as caught:
        teaching()
    assert server.requests == ["/reviews"] and "later" not in str(caught.value)


def test_reviews_from_a_file(teaching, server, tmp_path):
    (tmp_path / "own.csv").write_text(REVIEWS, "utf-16")
    assert len(teaching(reviews_file=tmp_path / "own.csv").data) == 3
    assert not server.requests


def test_backslash_escapes_are_decoded(tmp_path):
    text = r"He\'s \"fair\" \xe2\x80\x93 O\'Neil is café\\no.\r\nAnd\or \xe2\x80"
    rows = [(r"Al O\'Neil", "North", "History", 3.0, text, "male")] * 5
    pd.DataFrame(rows, columns=_teaching._COLUMNS).to_csv(tmp_path / "own.csv", index=False)
    plain, scrubbed = (
        fetch_teaching_evaluations(reviews_file=tmp_path / "own.csv", scrub=scrub).data[0]
        for scrub in (False, True)
    )
    assert plain.split("\n") == ["He's \"fair\" – O'Neil is café\\no. And\\or \ufffd"] * 5
    assert "Neil" not in scrubbed
