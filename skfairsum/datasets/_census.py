"""The largest ethnic group of the census block group around a point."""

import io
import json
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from skfairsum._core.runtime import require

# Table B03002 of the American Community Survey.
GROUP_COLUMNS = {
    "B03002_003E": "White",
    "B03002_004E": "Black",
    "B03002_006E": "Asian",
    "B03002_012E": "Hispanic",
}
_ID_COLUMNS = ["state", "county", "tract", "block group"]
_PAGE_ABOUT_KEY = re.compile(rb"<(?:title|h1)[^>]*>[^<]*\bkey\b", re.IGNORECASE)
KEY_ADVICE = (
    "Get a free one at https://api.census.gov/data/key_signup.html, activate it, and put it in "
    "the environment variable CENSUS_API_KEY"
)


def read_shapes(content: bytes) -> dict[str, Any]:
    """Each block group's outline, from a zipped TIGER shapefile."""
    shapefile, geometry = require("shapefile", "geo"), require("shapely.geometry", "geo")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = {name[-3:].lower(): name for name in archive.namelist()}
            parts = {kind: io.BytesIO(archive.read(names[kind])) for kind in ("shp", "dbf")}
        with shapefile.Reader(**parts) as reader:
            return {
                item.record["GEOID10"]: geometry.shape(item.shape)
                for item in reader.iterShapeRecords()
            }
    except (zipfile.BadZipFile, LookupError, shapefile.ShapefileException) as error:
        raise ValueError(
            f"The block groups must be a zipped shapefile with a GEOID10 field: {error!r}"
        ) from error


def read_majorities(content: bytes) -> pd.Series:
    """The largest group of each inhabited block group, from the Census API's JSON rows."""
    if _PAGE_ABOUT_KEY.search(content):
        raise ValueError(
            f"The Census API sent only its page about a missing or invalid key. {KEY_ADVICE}"
        )
    try:
        header, *rows = json.loads(content)
        table = pd.DataFrame(rows, columns=header)
        counts = table[list(GROUP_COLUMNS)].astype(float).rename(columns=GROUP_COLUMNS)
        counts.index = pd.Index(["".join(row) for row in table[_ID_COLUMNS].to_numpy()])
        if not rows:
            raise ValueError("it has no rows")
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"The population must be the Census API's JSON, with the columns "
            f"{[*GROUP_COLUMNS, *_ID_COLUMNS]}: {error!r}"
        ) from error
    return counts[counts.max(axis=1) > 0].idxmax(axis=1)


def majority_at(
    longitude: np.ndarray, latitude: np.ndarray, shapes: dict[str, Any], majorities: pd.Series
) -> np.ndarray:
    """Missing where a point lies in no inhabited block group."""
    shapely = require("shapely", "geo")
    points, areas = shapely.STRtree(list(shapes.values())).query(
        shapely.points(longitude, latitude), predicate="intersects"
    )
    found = np.full(len(longitude), None, object)
    found[points] = majorities.reindex(list(shapes)).to_numpy(object)[areas]
    return found
