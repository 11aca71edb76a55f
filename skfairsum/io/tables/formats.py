"""Which kind of table a file is, by its name."""

from __future__ import annotations

from pathlib import Path

_ENDINGS = {
    "csv": (".csv", ".txt"),
    "tsv": (".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet", ".pq"),
}


def is_named_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def kind_of(path: Path, other_mend: str = "") -> str:
    ending = Path(path.stem if is_named_gzip(path) else path).suffix.lower()
    kind = next((kind for kind, endings in _ENDINGS.items() if ending in endings), None)
    if kind is None or (is_named_gzip(path) and kind in ("xlsx", "parquet")):
        raise ValueError(
            f"Cannot tell what kind of table {path} is. Use a name that ends in .csv, .tsv or "
            f".jsonl (each also with .gz), .xlsx or .parquet. {other_mend}".rstrip()
        )
    return kind
