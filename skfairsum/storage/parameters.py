"""The transformer's parameters and its encoder, to JSON and back."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from skfairsum.encoders import HubEncoder, OnnxEncoder, StaticEncoder
from skfairsum.encoders._base import fingerprint
from skfairsum.selection.criteria import listed

_ENCODERS: dict[str, Any] = {"static": StaticEncoder, "onnx": OnnxEncoder, "hub": HubEncoder}
# These describe a machine or a run, not the model.
_NOT_STORED = ("encoder", "memory", "n_jobs", "verbose")
_CRITERIA = ("always_keep", "always_drop")


def describe_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    stored = {name: value for name, value in parameters.items() if name not in _NOT_STORED}
    if stored["splitter"] is not None:
        raise _refusal("a splitter function", "fit with the built-in splitter")
    if isinstance(stored["random_state"], np.random.RandomState):
        raise _refusal("a RandomState", "call set_params(random_state=None) first")
    for name in _CRITERIA:
        if not isinstance(stored[name], str | None):
            stored[name] = [_describe_criterion(item, name) for item in listed(stored[name], name)]
    return stored


def restore_parameters(stored: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {name: value for name, value in stored.items() if name not in _NOT_STORED}
    parameters["window_sizes"] = tuple(parameters["window_sizes"])
    for name in _CRITERIA:
        if isinstance(parameters.get(name), list):
            parameters[name] = [_restore_criterion(item) for item in parameters[name]]
    return parameters


def _describe_criterion(item: Any, parameter: str) -> Any:
    if isinstance(item, re.Pattern):
        return {"pattern": item.pattern, "flags": item.flags}
    if callable(item):
        raise _refusal(f"a callable {parameter}", "write it as regular expressions")
    return item


def _restore_criterion(stored: Any) -> Any:
    return stored if isinstance(stored, str) else re.compile(**stored)


def describe_encoder(encoder: Any, parameter: Any) -> dict[str, Any]:
    kinds = [kind for kind, cls in _ENCODERS.items() if type(encoder) is cls]
    if not kinds:
        raise _refusal(
            f"your own encoder ({type(encoder).__name__})",
            "export it to an ONNX folder and fit with encoder=folder",
        )
    source = next((os.fspath(getattr(encoder, field.name)) for field in fields(encoder)), None)
    return {
        "kind": kinds[0],
        "source": source,
        "name": parameter if isinstance(parameter, str) else None,
        "fingerprint": fingerprint(encoder),
    }


def restore_encoder(described: Mapping[str, Any]) -> Any:
    return _ENCODERS[described["kind"]](*filter(None, [described["source"]]))


def check_encoder(encoder: Any, described: Mapping[str, Any], path: Any) -> None:
    if fingerprint(encoder) != described["fingerprint"]:
        raise ValueError(
            f"{path} was made with the {described['kind']} encoder {described['source'] or ''}, "
            f"and {encoder!r} is another encoder or has changed. Point to the original with "
            "encoder=... (--encoder), or fit again."
        )


def plain(value: Any) -> Any:
    """`json.dumps`'s default."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, range | set | frozenset):
        return list(value)
    raise _refusal(f"the parameter value {value!r}", "use plain strings and numbers")


def _refusal(what: str, way_round: str) -> ValueError:
    return ValueError(
        f"save cannot store {what}, since a model file holds no code or objects. Instead, "
        f"{way_round}; or pickle the transformer with joblib.dump, and load it only from "
        "sources that you trust."
    )
