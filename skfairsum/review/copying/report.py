"""What a run reports of its files: the receipt, and its closing notes."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from skfairsum._core.guards import peeking
from skfairsum._core.outputs import Staged
from skfairsum._core.validation import count
from skfairsum._core.versions import versions
from skfairsum._core.warn import warn
from skfairsum.criteria.serious import builtin_keep
from skfairsum.io.documents import document_files, holds_documents
from skfairsum.io.models.parameters import CRITERIA, plain
from skfairsum.io.tables.parquet import files_of
from skfairsum.review.packet import is_packet
from skfairsum.review.record import Counts
from skfairsum.review.result import Summarizer
from skfairsum.text.findings import TEXT_RULES_VERSION

_log = logging.getLogger(__name__)


class Files(NamedTuple):
    input: Path
    out: Path
    model: Path | None
    overrides: Path | None
    roster: Path | None
    record: Path | None
    page: Path | None
    key: Path | None
    receipt: Path | None

    @property
    def inputs(self) -> dict[str, Path | None]:
        """By their names in the receipt."""
        roster = {"roster": self.roster} if self.roster else {}
        return {"input": self.input, "model": self.model, "overrides": self.overrides, **roster}


class Receipt:
    """What a run did, with no text and no group. It hashes the inputs before they are read."""

    def __init__(self, summarizer: Summarizer, flags: Mapping[str, Any], files: Files) -> None:
        self._stamps = {path: _stamp(path) for path in files.inputs.values() if path}
        settings = summarizer._described()
        self._content = {
            "date": datetime.now().astimezone().isoformat(timespec="seconds"),
            "versions": versions() | {"text_rules": TEXT_RULES_VERSION},
            "columns": flags,
            "settings": {name: value for name, value in settings.items() if name not in CRITERIA},
            "criteria": {kind: settings[kind] for kind in CRITERIA},
        }
        self._files = {role: path and _file(path) for role, path in files.inputs.items()}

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


def _file(path: Path, content: Path | None = None) -> dict[str, Any]:
    return {"name": path.resolve().name, "sha256": _sha256(content or path)}


def _sha256(path: Path) -> str:
    """A folder's is that of what `sha256sum` prints for its table's files, sorted by name."""
    if path.is_dir():
        names = sorted(file.relative_to(path).as_posix() for file in _files_of(path))
        lines = "".join(f"{_sha256(path / name)}  {name}\n" for name in names)
        return hashlib.sha256(lines.encode("utf-8", "surrogateescape")).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def note_matches(matches: Mapping[str, int]) -> None:
    if matches:
        listed = ", ".join(f"{name} {number:,}" for name, number in matches.items())
        _log.info(f"Sentences that each criterion matched: {listed}.")


def note_run(counts: Counts, files: Files) -> None:
    note_matches(counts.criteria)
    if files.overrides:
        edits = f" and {count(counts.edits, 'edit')}" if counts.edits else ""
        _log.info(f"Applied {count(counts.overrides, 'override')}{edits} from {files.overrides}.")
        if counts.choices:
            _log.info(f"Its choices and masks changed {count(counts.choices, 'sentence')}.")
    if unnamed := counts.texts_without_name:
        _log.info(f"{count(unnamed, 'text')} had no name to take out: check them for one.")
    page = "review page" if files.page else "review page (--page)"
    if cues := counts.kept_with_cues:
        kinds = ", ".join(f"{kind} {n:,}" for kind, n in Counter(counts.cues).most_common())
        _log.info(
            f"Cues remain in {count(cues, 'kept sentence')} ({kinds}). The {page} marks them."
        )
    if serious := counts.serious_cut:
        has_builtin = any(criterion.name in counts.criteria for criterion in builtin_keep())
        mend = "Check them" if has_builtin else "Add --criteria builtin:people, or put them back"
        warn(
            f"{count(serious, 'sentence')} that may hold a serious remark "
            f"{'was' if serious == 1 else 'were'} cut. {mend} on the {page}, which "
            "lists them first."
        )
    if masks := counts.last_check_masks:
        _log.info(f"The last check masked names or ids in {count(masks, 'place')}.")
    rows = count(counts.copy_rows, "section" if is_packet(files.out) else "row")
    _log.info(f"Wrote {rows} to {files.out}; {counts.empty_summaries:,} empty.")
    for file in filter(None, [files.record, files.page]):
        _log.info(f"Wrote {file}, which holds the dropped sentences too: do not hand it on.")
    if files.key:
        _log.info(f"Wrote the codes to {files.key}: keep it for an appeal, and do not hand it on.")
    if files.receipt:
        _log.info(f"Wrote {files.receipt}.")
