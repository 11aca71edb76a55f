"""Format version 4: what a model file holds, and the checks on it."""

import math
from collections.abc import Mapping
from types import NoneType
from typing import Any

import numpy as np

FORMAT, VERSION = "skfairsum-model", 4

Arrays = dict[str, np.ndarray]

DOCUMENT = {
    # A criterion is a string, a pattern with its flags or its name and cut, or a topic.
    "parameters": dict,
    "encoder": dict,
    "task": str,
    "classes": (list, NoneType),
    "groups": list,
    "group_signal": float,
    "n_iter": int,
    "pronouns_tell": bool,
    "strength": float,
    "top_up_by": str,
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


def checked_keys(document: Mapping[str, Any], kinds: Mapping[str, Any]) -> dict[str, Any]:
    """The values that `kinds` names. Numbers are finite and not negative."""
    for key, kind in kinds.items():
        value = document[key]
        is_of_kind = isinstance(value, (int, float) if kind is float else kind)
        is_sound = is_of_kind and (kind not in (int, float) or 0 <= value < math.inf)
        require(is_sound, f"{key} is {value!r:.40}")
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
