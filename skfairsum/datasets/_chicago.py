"""The paper's D1: Chicago's food inspections, with the census's largest group around each."""

import io
import json
import os
import re
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from skfairsum._core.files import PathLike
from skfairsum._core.runtime import require
from skfairsum.datasets._sources import Downloader, keep_usable, read_source
from skfairsum.io.tables.values import label_key, parse_dates, parse_numbers

INSPECTIONS_URL = "https://data.cityofchicago.org/resource/4ijn-s7e5.csv"
BLOCK_GROUPS_URL = "https://www2.census.gov/geo/tiger/TIGER2010/BG/2010/tl_2010_17031_bg10.zip"
POPULATION_URL = "https://api.census.gov/data/2014/acs/acs5"

FIRST_DAY, FIRST_TEST_DAY, END = "2010-01-01", "2013-11-01", "2015-01-01"
_PAGE = 10_000
_OUTCOMES = {name.lower(): name for name in ("Pass", "Pass w/ Conditions", "Fail")}
_API_COLUMNS = [
    *("inspection_id", "license_", "inspection_date", "results", "violations"),
    *("latitude", "longitude"),
]

# Table B03002 of the American Community Survey.
_GROUP_COLUMNS = {
    "B03002_003E": "White",
    "B03002_004E": "Black",
    "B03002_006E": "Asian",
    "B03002_012E": "Hispanic",
}
_ID_COLUMNS = ["state", "county", "tract", "block group"]
_PAGE_ABOUT_KEY = re.compile(rb"<(?:title|h1)[^>]*>[^<]*\bkey\b", re.IGNORECASE)
_KEY_ADVICE = (
    "Get a free one at https://api.census.gov/data/key_signup.html, activate it, and put it in "
    "the environment variable CENSUS_API_KEY"
)


def fetch_chicago_inspections(
    *,
    data_home: PathLike | None = None,
    inspections_file: PathLike | None = None,
    block_groups_file: PathLike | None = None,
    population_file: PathLike | None = None,
    download_if_missing: bool = True,
    n_retries: int = 3,
    delay: float = 1.0,
) -> Bunch:
    """Load the City of Chicago's food inspections of 2010 to 2014: the paper's D1.

    The protected group is the largest ethnic group of the establishment's census block group.
    Needs the ``geo`` extra. The live sources have not been tried, only local stand-ins. The
    city's `terms of use <https://www.chicago.gov/city/en/narr/foia/data_disclaimer.html>`_ ask
    for a disclaimer wherever an application offers its data.

    Parameters
    ----------
    data_home : str or path, default=None
        The cache folder; by default ``$SKFAIRSUM_DATA``, or else ``~/skfairsum_data``.
    inspections_file : str or path, default=None
        Your copy of dataset 4ijn-s7e5, in the layout of the portal's export or of its API.
    block_groups_file : str or path, default=None
        Your copy of the zipped 2010 TIGER shapefile of Cook County's block groups.
    population_file : str or path, default=None
        Your copy of the Census API's JSON for table B03002. To download it instead, put a free
        `key <https://api.census.gov/data/key_signup.html>`_ in ``$CENSUS_API_KEY``.
    download_if_missing : bool, default=True
        If False, raise an OSError instead of downloading.
    n_retries : int, default=3
        How often to ask again after a failed or short reply; never after a refusal, such as 404.
    delay : float, default=1.0
        Seconds before the first retry; each later one waits that much longer.

    Returns
    -------
    Bunch
        With ``data`` (the inspectors' notes), ``target`` (``"Pass"``, ``"Pass w/ Conditions"``
        or ``"Fail"``), ``sensitive_features``, ``groups`` (the licence, where there is one),
        ``split`` (the paper's: training rows up to October 2013, and test rows after),
        ``frame``, and ``left_out``, which counts the unusable rows by cause.
    """
    shapely = require("shapely", "geo")  # before any long download
    downloader = Downloader(data_home, download_if_missing, n_retries, delay)
    # First, since it is small and a missing or wrong key stops it.
    population = downloader.file(
        "population_file", population_file, "cook_population.json", lambda: _population(downloader)
    )
    inspections = downloader.file(
        "inspections_file", inspections_file, "chicago_inspections.csv", lambda: _pages(downloader)
    )
    get_outlines = partial(downloader.get, BLOCK_GROUPS_URL, _read_outlines)
    areas = downloader.file(
        "block_groups_file", block_groups_file, "cook_block_groups.zip", get_outlines
    )

    table = read_source(inspections, [name.rstrip("_") for name in _API_COLUMNS])
    frame = table[["inspection_id", "license", "violations"]].assign(
        date=parse_dates(table["inspection_date"], "inspection_date"),
        result=table["results"].map(label_key).map(_OUTCOMES),
    )
    points = shapely.points(*(parse_numbers(table[one], one) for one in ("longitude", "latitude")))
    outlines = _read_outlines(areas.read_bytes())
    majorities = _read_majorities(population.read_bytes()).reindex(list(outlines))
    rows, within = shapely.STRtree(list(outlines.values())).query(points, predicate="intersects")
    groups = np.full(len(frame), None, object)
    groups[rows] = majorities.to_numpy(object)[within]
    frame["majority_group"] = groups
    frame, left_out = keep_usable(
        frame,
        {
            "repeated": frame["inspection_id"].duplicated(),
            "outside 2010 to 2014": ~frame["date"].between(FIRST_DAY, END, inclusive="left"),
            "another outcome": frame["result"].isna(),
            "no notes": frame["violations"] == "",
            "no inhabited block group": frame["majority_group"].isna(),
        },
    )
    frame = frame.sort_values(["date", "inspection_id"], ignore_index=True)
    has_licence = ~frame["license"].isin(["", "0"])
    is_test = (frame["date"] >= FIRST_TEST_DAY).to_numpy()
    return Bunch(
        data=frame["violations"],
        target=frame["result"],
        sensitive_features=frame["majority_group"],
        groups=frame["license"].where(has_licence, "inspection " + frame["inspection_id"]),
        split=(np.flatnonzero(~is_test), np.flatnonzero(is_test)),
        frame=frame,
        left_out=left_out,
    )


def _pages(downloader: Downloader) -> bytes:
    query: dict[str, Any] = {
        "$select": ",".join(_API_COLUMNS),
        "$where": f"inspection_date >= '{FIRST_DAY}' AND inspection_date < '{END}'",
        "$order": "inspection_id",
        "$limit": _PAGE,
    }
    pages: list[pd.DataFrame] = []
    # Only an empty page is the end: a server may send fewer rows than were asked for.
    while not pages or len(pages[-1]):
        query["$offset"] = sum(map(len, pages))
        url = f"{INSPECTIONS_URL}?{urlencode(query, quote_via=quote)}"
        page = _parse_page(downloader.get(url, _parse_page))
        if pages and page.equals(pages[-1]):
            raise OSError(f"{INSPECTIONS_URL} sent the same page twice.")
        pages.append(page)
    if len(pages) == 1:
        raise OSError(f"{INSPECTIONS_URL} sent no inspections.")
    return pd.concat(pages).to_csv(index=False).encode()


def _parse_page(content: bytes) -> pd.DataFrame:
    if not content.endswith(b"\n"):
        raise ValueError("the reply stops in the middle of a row")
    return pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False, usecols=_API_COLUMNS)


def _population(downloader: Downloader) -> bytes:
    if not (key := os.environ.get("CENSUS_API_KEY", "").strip()):
        raise OSError(f"The Census API needs a key. {_KEY_ADVICE}.")
    query = {
        "get": ",".join(_GROUP_COLUMNS),
        "for": "block group:*",
        "in": "state:17 county:031 tract:*",
        "key": key,
    }
    url = f"{POPULATION_URL}?{urlencode(query, quote_via=quote, safe=':*,')}"
    try:
        return downloader.get(url, _read_majorities)
    except OSError as error:  # a reply may quote the request
        raise OSError(str(error).replace(key, "<key>")) from None


def _read_outlines(content: bytes) -> dict[str, Any]:
    """Each block group's outline, from a zipped TIGER shapefile."""
    shapefile, geometry = require("shapefile", "geo"), require("shapely.geometry", "geo")
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            names = {name[-3:].lower(): name for name in archive.namelist()}
            parts = {kind: io.BytesIO(archive.read(names[kind])) for kind in ("shp", "dbf")}
        with shapefile.Reader(**parts) as reader:
            return {one.record["GEOID10"]: geometry.shape(one.shape) for one in reader}
    except (BadZipFile, LookupError, shapefile.ShapefileException) as error:
        raise ValueError(
            f"The block groups must be a zipped shapefile with a GEOID10 field: {error!r}"
        ) from error


def _read_majorities(content: bytes) -> pd.Series:
    """The largest group of each inhabited block group, from the Census API's JSON rows."""
    if _PAGE_ABOUT_KEY.search(content):
        raise ValueError(
            f"The Census API sent only its page about a missing or invalid key. {_KEY_ADVICE}"
        )
    try:
        header, *rows = json.loads(content)
        table = pd.DataFrame(rows, columns=header)
        counts = table[list(_GROUP_COLUMNS)].astype(float).rename(columns=_GROUP_COLUMNS)
        counts.index = pd.Index(["".join(row) for row in table[_ID_COLUMNS].to_numpy()])
        if not rows:
            raise ValueError("it has no rows")
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"The population must be the Census API's JSON, with the columns "
            f"{[*_GROUP_COLUMNS, *_ID_COLUMNS]}: {error!r}"
        ) from error
    return counts[counts.max(axis=1) > 0].idxmax(axis=1)
