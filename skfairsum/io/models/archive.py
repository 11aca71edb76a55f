"""The container: a zip file of one JSON document and NumPy arrays."""

from __future__ import annotations

import io
import json
import math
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
        members = archive.infolist()
        _check_sizes(archive.getinfo(_DOCUMENT).file_size, sum(m.file_size for m in members))

        def content(member: zipfile.ZipInfo) -> bytes:
            with archive.open(member) as stream:  # unpacks no more than the member declares
                return stream.read(member.file_size)

        arrays = {
            member.filename.removesuffix(".npy"): _array(content(member))
            for member in members
            if member.filename.endswith(".npy")
        }
        return json.loads(content(archive.getinfo(_DOCUMENT))), arrays


def _array(content: bytes) -> np.ndarray:
    """Like `np.load`, which would allocate whatever shape the header claims."""
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return flat.reshape(shape, order="F" if is_fortran else "C")


def _check_sizes(document: int, total: int) -> None:
    if document > MAX_MODEL_DOCUMENT_BYTES:
        raise TooLargeError(f"{MAX_MODEL_DOCUMENT_BYTES // 10**6} MB for its settings")
    if total > MAX_MODEL_BYTES:
        raise TooLargeError(f"{MAX_MODEL_BYTES // 10**6} MB unpacked")
