"""Download with retries, and cache only what arrived whole."""

from __future__ import annotations

import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import TypeVar

from skfairsum._core.files import atomic
from skfairsum._core.validation import check_integer, check_real

Result = TypeVar("Result")
PathLike = str | os.PathLike[str]

_TIMEOUT = 120
_WORTH_RETRYING = (408, 429)


@dataclass(frozen=True)
class Downloader:
    """The fetchers' parameters of the same names."""

    data_home: PathLike | None
    download_if_missing: bool
    n_retries: int
    delay: float

    def __post_init__(self) -> None:
        check_integer("n_retries", self.n_retries, 0)
        check_real("delay", self.delay)

    def cached(self, name: str, download: Callable[[], bytes], parameter: str) -> Path:
        """The cached file `name`. `parameter` is how the user could pass their own instead."""
        home = self.data_home or os.environ.get("SKFAIRSUM_DATA") or "~/skfairsum_data"
        path = Path(home).expanduser() / name
        if path.is_file():
            return path
        way_round = f"download the file yourself and pass it as {parameter}=..."
        if not self.download_if_missing:
            raise OSError(f"{path} is missing. Allow download_if_missing, or {way_round}")
        try:
            content = download()
        except OSError as error:
            raise OSError(f"{error} Or {way_round}") from error
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic(path) as scratch:
            scratch.write_bytes(content)
        return path

    def file(self, name: str, url: str, check: Callable[[bytes], object], parameter: str) -> Path:
        """A whole file, cached once `check` has been able to read it."""
        return self.cached(name, lambda: self.checked(url, check), parameter)

    def checked(self, url: str, check: Callable[[bytes], object]) -> bytes:
        def parse(content: bytes) -> bytes:
            check(content)
            return content

        return self.get(url, parse)

    def get(self, url: str, parse: Callable[[bytes], Result]) -> Result:
        """`parse` raises ValueError on a short or foreign reply, which is then asked for again."""
        request = urllib.request.Request(url, headers={"User-Agent": "skfairsum"})
        for attempt in range(self.n_retries + 1):
            time.sleep(self.delay * attempt)
            try:
                with urllib.request.urlopen(request, timeout=_TIMEOUT) as response:
                    return parse(response.read())
            except (OSError, HTTPException, ValueError) as error:
                failure = error
                if isinstance(error, urllib.error.HTTPError):
                    error.close()
                    if error.code < 500 and error.code not in _WORTH_RETRYING:
                        break
        address = url.partition("?")[0]  # the query may hold a key
        raise OSError(f"Could not download {address} ({failure}). Try again later.") from failure
