"""Format version 3: what a model file holds, the checks on it, and the way up from version 1."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict
from types import NoneType
from typing import Any

import numpy as np

from skfairsum.selection.balanced.settings import FORMAT_1

FORMAT, VERSION = "skfairsum-model", 3

Arrays = dict[str, np.ndarray]

DOCUMENT = {
    "parameters": dict,
    "encoder": dict,
    "task": str,
    "classes": (list, NoneType),
    "groups": list,
    "group_signal": float,
    "n_iter": int,
    "n_convolutions": int,  # 0 without a network
    "rule": str,
    "rule_settings": dict,
}
ENCODER = {
    "kind": str,
    "source": (str, NoneType),
    "revision": (str, NoneType),  # the commit on Hugging Face
    "name": (str, NoneType),
    "fingerprint": str,
}
NAMED_PATTERN = {"name": str, "pattern": str}
TOPIC_SETTINGS = {"model": str, "revision": str, "ordinary": int} | dict.fromkeys(
    ["twin_cosine", "gamma", "penalty", "counterexample_penalty", "threshold"], float
)
# Arrays with the names of their axes. Axes of one name have one size. Each rule lists its own.
CONVOLUTION = {"kernel": ("window", "dimensions", "filters"), "bias": ("filters",)}
HEAD = {
    "hidden_kernel": ("pooled", "hidden"),
    "hidden_bias": ("hidden",),
    "output_kernel": ("hidden", "outputs"),
    "output_bias": ("outputs",),
}


def oldest_form(parameters: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    """Version 3 adds masks and the scrubber's role. A model with neither is written as 2."""
    scrubber = parameters["scrubber"]
    if parameters["always_mask"] or (scrubber and scrubber["mode"] == "role"):
        return VERSION, parameters
    scrubber = scrubber and {name: value for name, value in scrubber.items() if name != "role"}
    older = {name: value for name, value in parameters.items() if name != "always_mask"}
    return 2, older | {"scrubber": scrubber}


def upgraded(document: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """A file of any earlier version, as the present one would hold it."""
    if document["version"] == 1:
        is_balanced = document["has_balanced_rule"]
        document = document | {
            "parameters": document["parameters"] | {"scrubber": document["scrubber"]},
            "encoder": document["encoder"] | {"revision": None},
            "rule": "balanced" if is_balanced else "paper",
            "rule_settings": asdict(FORMAT_1) if is_balanced else {},
        }
        arrays = {name.replace("balanced/", "rule/"): array for name, array in arrays.items()}
    return document, arrays


def checked_keys(document: Mapping[str, Any], kinds: Mapping[str, Any]) -> dict[str, Any]:
    """The values that `kinds` names. Numbers are finite and not negative."""
    for key, kind in kinds.items():
        value = document[key]
        require(
            isinstance(value, (int, float) if kind is float else kind), f"{key} is {value!r:.40}"
        )
        require(kind not in (int, float) or 0 <= value < math.inf, f"{key} is {value!r:.40}")
    return {key: document[key] for key in kinds}


def checked_arrays(
    arrays: Arrays, folder: str, axes: Mapping[str, tuple[str, ...]], sizes: Mapping[str, int]
) -> Arrays:
    """The arrays of one folder. `sizes` has the axes whose size is already known."""
    known = dict(sizes)
    for name, names in axes.items():
        array, member = arrays[f"{folder}/{name}"], f"{folder}/{name}"
        is_finite = array.dtype.kind in "fiu" and np.isfinite(array).all()
        require(is_finite, f"{member} holds other than finite numbers")
        shape = tuple(map(known.setdefault, names, array.shape))
        require(len(names) == array.ndim and shape == array.shape, f"{member} has the wrong shape")
    return {name: arrays[f"{folder}/{name}"] for name in axes}


class SchemaError(ValueError):
    """Says what is wrong with a file."""


def require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise SchemaError(otherwise)
