"""What a run did, with no text and no group."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from skfairsum._core.files import PathLike
from skfairsum._core.guards import peeking
from skfairsum._core.outputs import Staged
from skfairsum._core.versions import versions
from skfairsum.io.documents import document_files, holds_documents
from skfairsum.io.models.parameters import CRITERIA, plain
from skfairsum.io.tables.parquet import files_of
from skfairsum.review.counts import Counts
from skfairsum.review.summarizer import Summarizer
from skfairsum.text.findings import TEXT_RULES_VERSION


class Receipt:
    """Made before the run, so that its hashes are of the bytes that are read."""

    def __init__(
        self, summarizer: Summarizer, flags: Mapping[str, Any], inputs: Mapping[str, Path | None]
    ) -> None:
        self._stamps = {path: _stamp(path) for path in inputs.values() if path}
        settings = summarizer._described()
        self._content = {
            "date": datetime.now().astimezone().isoformat(timespec="seconds"),
            "versions": versions() | {"text_rules": TEXT_RULES_VERSION},
            "columns": flags,
            "settings": {name: value for name, value in settings.items() if name not in CRITERIA},
            "criteria": {kind: settings[kind] for kind in CRITERIA},
        }
        self._files = {role: path and _file(path) for role, path in inputs.items()}

    def finished(
        self, counts: Counts, forced: Iterable[str], outputs: Mapping[str, Staged | None]
    ) -> str:
        for path, stamp in self._stamps.items():
            if _stamp(path) != stamp:
                raise ValueError(
                    f"{path} changed during the run, so no receipt could be true. Run it again."
                )
        written = {role: _file(*file) for role, file in outputs.items() if file}
        content = self._content | {"counts": asdict(counts), "files": self._files | written}
        content["forced"] = sorted(set(forced))
        return json.dumps(content, indent=2, default=plain) + "\n"


def _stamp(path: Path) -> list[tuple[Path, int, int]]:
    files = _files_of(path) if path.is_dir() else [path]
    return [(file, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]


def _files_of(folder: Path) -> list[Path]:
    with peeking():
        return document_files(folder) if holds_documents(folder) else files_of(folder)


def _file(name: PathLike, content: Path | None = None) -> dict[str, Any]:
    return {"name": Path(name).resolve().name, "sha256": _sha256(content or Path(name))}


def _sha256(path: Path) -> str:
    """A folder's is that of what `sha256sum` prints for its table's files, sorted by name."""
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in _files_of(path))
        lines = "".join(f"{_sha256(path / name)}  {name}\n" for name in names)
        return hashlib.sha256(lines.encode("utf-8", "surrogateescape")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
