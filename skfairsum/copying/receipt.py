"""What a run did, with no text and no group."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from skfairsum._core.files import PathLike
from skfairsum._core.outputs import Staged
from skfairsum._core.versions import versions
from skfairsum.storage.parameters import (
    CRITERIA,
    describe_criteria,
    describe_encoder,
    describe_parameters,
    plain,
)
from skfairsum.tables.parquet import files_of

_COUNTS = ("input_rows", "copy_rows", "empty_summaries", "sentences", "kept_sentences", "overrides")


def counts_of(tally: Counter[str]) -> dict[str, Any]:
    return {name: tally[name] for name in _COUNTS}


def receipt_of(
    model: Any,
    flags: Mapping[str, Any],
    tally: Counter[str],
    inputs: Mapping[str, PathLike | None],
    copy: Staged,
) -> str:
    settings = describe_parameters(model.get_params(deep=False))
    settings["scrubber"] = model.scrubber and model.scrubber.get_params()
    settings["encoder"] = describe_encoder(model.encoder_, model.encoder)
    receipt = {
        "date": datetime.now().astimezone().isoformat(timespec="seconds"),
        "versions": versions(),
        "columns": flags,
        "settings": {name: value for name, value in settings.items() if name not in CRITERIA},
        "criteria": {kind: describe_criteria(getattr(model, kind)) for kind in CRITERIA},
        "counts": counts_of(tally),
        "files": {role: path and _file(path) for role, path in inputs.items()}
        | {"copy": _file(copy.path, copy.scratch)},
    }
    return json.dumps(receipt, indent=2, default=plain) + "\n"


def _file(name: PathLike, content: Path | None = None) -> dict[str, Any]:
    return {"name": Path(name).resolve().name, "sha256": _sha256(content or Path(name))}


def _sha256(path: Path) -> str:
    """A folder's is that of what `sha256sum` prints for its table's files, sorted by name."""
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in files_of(path))
        lines = "".join(f"{_sha256(path / name)}  {name}\n" for name in names)
        return hashlib.sha256(lines.encode("utf-8", "surrogateescape")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
