"""The paper's D1: Chicago's food inspections of 2010 to 2014."""

import io
import os
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from skfairsum._core.files import PathLike
from skfairsum._core.runtime import require
from skfairsum.datasets import _census as census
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
_COLUMNS = [name.rstrip("_") for name in _API_COLUMNS]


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
        How often to ask again after a failed or short reply.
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
    require("shapely", "geo")  # before any long download
    downloader = Downloader(data_home, download_if_missing, n_retries, delay)
    # First, since it is small and a missing or wrong key stops it.
    population_file = population_file or downloader.cached(
        "cook_population.json", lambda: _download_population(downloader), "population_file"
    )
    inspections_file = inspections_file or downloader.cached(
        "chicago_inspections.csv", lambda: _download_pages(downloader), "inspections_file"
    )
    get_shapes = partial(downloader.get, BLOCK_GROUPS_URL, census.read_shapes)
    block_groups_file = block_groups_file or downloader.cached(
        "cook_block_groups.zip", get_shapes, "block_groups_file"
    )

    source = read_source(inspections_file, _COLUMNS)
    frame = source[["inspection_id", "license", "violations"]].assign(
        date=parse_dates(source["inspection_date"], "inspection_date"),
        result=source["results"].map(label_key).map(_OUTCOMES),
        majority_group=census.majority_at(
            parse_numbers(source["longitude"], "longitude"),
            parse_numbers(source["latitude"], "latitude"),
            census.read_shapes(Path(block_groups_file).expanduser().read_bytes()),
            census.read_majorities(Path(population_file).expanduser().read_bytes()),
        ),
    )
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


def _download_pages(downloader: Downloader) -> bytes:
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


def _download_population(downloader: Downloader) -> bytes:
    if not (key := os.environ.get("CENSUS_API_KEY", "").strip()):
        raise OSError(f"The Census API needs a key. {census.KEY_ADVICE}.")
    query = {
        "get": ",".join(census.GROUP_COLUMNS),
        "for": "block group:*",
        "in": "state:17 county:031 tract:*",
        "key": key,
    }
    url = f"{POPULATION_URL}?{urlencode(query, quote_via=quote, safe=':*,')}"
    try:
        return downloader.get(url, census.read_majorities)
    except OSError as error:  # a reply may quote the request
        raise OSError(str(error).replace(key, "<key>")) from None
