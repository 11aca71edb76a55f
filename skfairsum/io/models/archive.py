"""The container: a zip file of one JSON document and NumPy arrays."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np

from skfairsum._core.files import atomic
from skfairsum._core.limits import MAX_MODEL_BYTES, MAX_MODEL_DOCUMENT_BYTES

_DOCUMENT = "model.json"


class TooLargeError(Exception):
    """Holds the limit that a file passes, in words."""


def write(path: str | os.PathLike[str], document: str, arrays: Mapping[str, np.ndarray]) -> None:
    members = {_DOCUMENT: document.encode()}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    _check_sizes(len(members[_DOCUMENT]), sum(map(len, members.values())))
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            # ZipInfo's fixed date makes equal models equal files.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read(file: IO[bytes]) -> tuple[Any, dict[str, np.ndarray]]:
    with zipfile.ZipFile(file) as archive:
        members, document = archive.infolist(), archive.getinfo(_DOCUMENT)
        _check_sizes(document.file_size, sum(member.file_size for member in members))
        # A read of a given size unpacks no more than that, whatever a damaged member holds.
        content = {m.filename: io.BytesIO(archive.open(m).read(m.file_size)) for m in members}
    arrays = {name[:-4]: np.load(npy) for name, npy in content.items() if name.endswith(".npy")}
    return json.load(content[_DOCUMENT]), arrays


def _check_sizes(document: int, total: int) -> None:
    if document > MAX_MODEL_DOCUMENT_BYTES:
        raise TooLargeError(f"{MAX_MODEL_DOCUMENT_BYTES // 10**6} MB for its settings")
    if total > MAX_MODEL_BYTES:
        raise TooLargeError(f"{MAX_MODEL_BYTES // 10**6} MB unpacked")
