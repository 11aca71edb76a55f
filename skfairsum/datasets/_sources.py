"""Get a fetcher's files, read its table, and count the rows that cannot be used."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pandas as pd

from skfairsum._core.files import PathLike, atomic
from skfairsum._core.validation import check_integer, check_real
from skfairsum.io.reading import open_table
from skfairsum.io.tables.values import as_text

_TIMEOUT = 120
_REFUSALS = set(range(400, 500)) - {408, 429}  # those two ask the client to come back later


@dataclass(frozen=True)
class Downloader:
    """Takes the fetchers' parameters of the same names. It caches only what arrived whole."""

    data_home: PathLike | None
    download_if_missing: bool
    n_retries: int
    delay: float

    def __post_init__(self) -> None:
        check_integer("n_retries", self.n_retries, 0)
        check_real("delay", self.delay)

    def file(
        self, parameter: str, given: PathLike | None, name: str, download: Callable[[], bytes]
    ) -> Path:
        """The file that the user has given as `parameter`, or else the cached one called `name`."""
        if given:
            return Path(given).expanduser()
        home = self.data_home or os.environ.get("SKFAIRSUM_DATA") or "~/skfairsum_data"
        path = Path(home).expanduser() / name
        if path.is_file():
            return path
        mend = f"download the file yourself and pass it as {parameter}=..."
        if not self.download_if_missing:
            raise OSError(f"{path} is missing. Allow download_if_missing, or {mend}")
        try:
            content = download()
        except OSError as error:
            raise OSError(f"{error} You can also {mend}") from error
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic(path) as scratch:
            scratch.write_bytes(content)
        return path

    def get(self, url: str, check: Callable[[bytes], object]) -> bytes:
        """`check` raises ValueError on a short or foreign reply, which is then asked for again."""
        request = Request(url, headers={"User-Agent": "skfairsum"})
        advice = " Try again later."
        for attempt in range(self.n_retries + 1):
            time.sleep(self.delay * attempt)
            try:
                with urlopen(request, timeout=_TIMEOUT) as response:
                    check(content := response.read())
                return bytes(content)
            except (OSError, HTTPException, ValueError) as error:
                failure = error
                if isinstance(error, HTTPError):
                    error.close()
                    if error.code in _REFUSALS:
                        advice = ""
                        break
        address = url.partition("?")[0]  # the query may hold a key
        raise OSError(f"Could not download {address} ({failure}).{advice}") from failure


def read_source(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    """The columns as stripped strings, indexed by where each row stands in the file."""
    return open_table(path, columns).read().map(lambda cell: as_text(cell).strip()).astype(str)


def keep_usable(
    frame: pd.DataFrame, faults: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The rows with no fault, and how many were left out for each; a row's first fault counts."""
    usable, left_out = pd.Series(True, frame.index), {}
    for cause, is_faulty in faults.items():
        left_out[cause] = int((usable & is_faulty).sum())
        usable &= ~is_faulty
    if not usable.any():
        causes = ", ".join(f"{cause}: {count}" for cause, count in left_out.items() if count)
        raise ValueError(
            f"No usable rows are left ({causes or 'no row has text'}). Check that this is the "
            "right file."
        )
    return frame[usable], left_out
