"""The transformer's parameters and its encoder, to JSON and back."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from skfairsum.criteria import topics
from skfairsum.criteria.matching import NamedPattern, listed
from skfairsum.encoders import HubEncoder, OnnxEncoder, StaticEncoder
from skfairsum.encoders._base import fingerprint, has_fingerprint
from skfairsum.encoders._hub import STALE_CACHE
from skfairsum.encoders._onnx import commit_of
from skfairsum.io.models import schema
from skfairsum.io.models.schema import checked_keys

_ENCODERS: dict[str, Any] = {"static": StaticEncoder, "onnx": OnnxEncoder, "hub": HubEncoder}
# These describe a machine or a run, not the model.
_NOT_STORED = ("encoder", "memory", "n_jobs", "verbose", "cv")
CRITERIA = ("always_keep", "always_drop", "always_mask")


def describe_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    stored = {name: value for name, value in parameters.items() if name not in _NOT_STORED}
    if stored.get("splitter") is not None:
        raise _refusal("a splitter function", "fit with the built-in splitter")
    if isinstance(stored["scrubber"], dict) and callable(stored["scrubber"]["recognizer"]):
        raise _refusal("a recognizer function", "give a model's name or folder")
    if isinstance(stored.get("random_state"), np.random.RandomState):
        raise _refusal("a RandomState", "call set_params(random_state=None) first")
    for name in CRITERIA:
        items = listed(stored[name], name)
        if any(map(callable, items)):
            raise _refusal(f"a callable {name}", "write it as regular expressions or topics")
        is_list = isinstance(stored[name], Iterable) and not isinstance(stored[name], str)
        stored[name] = describe_criteria(items) if is_list else _describe_criterion(stored[name])
    return stored


def restore_parameters(stored: Mapping[str, Any]) -> dict[str, Any]:
    parameters = {name: value for name, value in stored.items() if name not in _NOT_STORED}
    parameters["window_sizes"] = tuple(parameters["window_sizes"])
    for name in parameters.keys() & CRITERIA:
        value, restore = parameters[name], _restore_criterion
        parameters[name] = [*map(restore, value)] if isinstance(value, list) else restore(value)
    return parameters


def describe_criteria(criteria: Any) -> list[Any]:
    """A model's `always_keep` or `always_drop`, as a list of plain JSON."""
    return [*map(_describe_criterion, listed(criteria, "criteria"))]


def _describe_criterion(item: Any) -> Any:
    if isinstance(item, re.Pattern):
        return {"pattern": item.pattern, "flags": item.flags}
    if isinstance(item, NamedPattern):
        return asdict(item)
    return topics.state_of(item) if isinstance(item, topics.Topic) else item


def _restore_criterion(stored: Any) -> Any:
    if isinstance(stored, str | None):
        return stored
    if "flags" in stored:
        return re.compile(**stored)
    if "pattern" in stored:
        checked_keys(stored, schema.NAMED_PATTERN)
        return NamedPattern(**stored)
    checked_keys(stored["settings"], schema.TOPIC_SETTINGS)
    return topics.from_state(**stored)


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
        "revision": commit_of(encoder) if isinstance(encoder, OnnxEncoder) else None,
        "name": parameter if isinstance(parameter, str) else None,
        "fingerprint": fingerprint(encoder),
    }


def restore_encoder(described: Mapping[str, Any]) -> Any:
    pinned = {"revision": described["revision"]} if described["revision"] else {}
    return _ENCODERS[described["kind"]](*filter(None, [described["source"]]), **pinned)


def check_encoder(encoder: Any, described: Mapping[str, Any], path: Any) -> None:
    if not has_fingerprint(encoder, described["fingerprint"]):
        raise ValueError(
            f"{path} was made with the {described['kind']} encoder {described['source'] or ''}, "
            f"and {encoder!r} is another encoder or has changed. Point to the original with "
            "encoder=... (--encoder), or fit again."
            + (f" {STALE_CACHE}" if isinstance(encoder, HubEncoder) else "")
        )


def plain(value: Any) -> Any:
    """`json.dumps`'s default."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range | set | frozenset):
        return list(value)
    raise _refusal(f"the parameter value {value!r}", "use plain strings and numbers")


def _refusal(what: str, instead: str) -> ValueError:
    return ValueError(
        f"save cannot store {what}, since a model file holds no code or objects. Instead, "
        f"{instead}; or pickle the transformer with joblib.dump, and load it only from "
        "sources that you trust."
    )
