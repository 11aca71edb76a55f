"""What a run of `summarize` did, with no text and no group."""

from __future__ import annotations

import hashlib
import json
from argparse import Namespace
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from skfairsum._core.versions import versions
from skfairsum._transformer import FairSumTransformer
from skfairsum.cli.copying import Staged
from skfairsum.cli.models import CRITERIA
from skfairsum.storage.parameters import (
    describe_criteria,
    describe_encoder,
    describe_parameters,
    plain,
)
from skfairsum.tables.parquet import files_of

_FLAGS = ("text", "subject", "name", "sheet", "encoding", "keep", "mean")


def receipt_of(
    options: Namespace, model: FairSumTransformer, tally: Counter[str], copy: Staged
) -> str:
    settings = describe_parameters(model.get_params(deep=False))
    settings["scrubber"] = model.scrubber and model.scrubber.get_params()
    settings["encoder"] = describe_encoder(model.encoder_, model.encoder)
    receipt = {
        "date": datetime.now().astimezone().isoformat(timespec="seconds"),
        "versions": versions(),
        "columns": {flag: getattr(options, flag) for flag in _FLAGS},
        "settings": {name: value for name, value in settings.items() if name not in CRITERIA},
        "criteria": {fate: describe_criteria(getattr(model, fate)) for fate in CRITERIA},
        "counts": {
            "input_rows": tally["rows"],
            "copy_rows": tally["summaries"],
            "empty_summaries": tally["empty"],
            "sentences": tally["sentences"],
            "kept_sentences": tally["kept"],
            "overrides": tally["overrides"],
        },
        "files": {
            "input": _file(options.file),
            "model": _file(options.model),
            "overrides": options.overrides and _file(options.overrides),
            "copy": _file(copy.path, copy.scratch),
        },
    }
    return json.dumps(receipt, indent=2, default=plain) + "\n"


def _file(name: str | Path, content: Path | None = None) -> dict[str, Any]:
    return {"name": Path(name).resolve().name, "sha256": _sha256(content or Path(name))}


def _sha256(path: Path) -> str:
    """A folder's is that of what `sha256sum` prints for its table's files, sorted by name."""
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in files_of(path))
        lines = "".join(f"{_sha256(path / name)}  {name}\n" for name in names)
        return hashlib.sha256(lines.encode("utf-8", "surrogateescape")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
