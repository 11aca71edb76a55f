"""Save and load a model's state."""

import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from skfairsum import __version__
from skfairsum.encoders._vectors import resolve_encoder
from skfairsum.io import upgrade
from skfairsum.io.models import archive, parameters, schema
from skfairsum.io.models.schema import Arrays, checked_arrays, checked_keys, require
from skfairsum.network.weights import Convolution, Head, Network
from skfairsum.rules.base import Rule
from skfairsum.rules.registry import STORED_RULES, name_of

_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError)
_BAD_CONTENT = (LookupError, TypeError, ValueError, AttributeError, OverflowError, re.error)
# The fields of `State` that the document holds as they are.
_PLAIN = ("group_signal", "n_iter", "pronouns_tell", "strength", "top_up_by")


@dataclass(frozen=True, eq=False)
class State:
    parameters: dict[str, Any]  # the transformer's, with the scrubber as its own parameters
    encoder: Any
    network: Network | None
    rule: Rule
    task: str
    classes: np.ndarray | None
    groups: np.ndarray
    group_signal: float
    n_iter: int
    pronouns_tell: bool  # in the fitted texts, which decides what scrubber="auto" does
    strength: float
    top_up_by: str  # the column by which `min_sentences` restores sentences


def save(state: State, path: str | os.PathLike[str]) -> None:
    settings, rule_arrays = state.rule.state()
    arrays = {f"rule/{name}": array for name, array in rule_arrays.items()}
    network = state.network or Network((), ())
    for kind, names, layers in (
        ("convolution", schema.CONVOLUTION, network.convolutions),
        ("head", schema.HEAD, network.heads),
    ):
        for number, layer in enumerate(layers):
            arrays |= {f"{kind}{number}/{name}": getattr(layer, name) for name in names}
    document = {
        "format": schema.FORMAT,
        "version": schema.VERSION,
        "written_by": __version__,
        "parameters": parameters.describe_parameters(state.parameters),
        "encoder": parameters.describe_encoder(state.encoder, state.parameters["encoder"]),
        "task": state.task,
        "classes": None if state.classes is None else _labels(state.classes),
        "groups": _labels(state.groups),
        **{name: getattr(state, name) for name in _PLAIN},
        "n_convolutions": len(network.convolutions),
        "rule": name_of(type(state.rule)),
        "rule_settings": settings,
    }
    try:
        archive.write(path, json.dumps(document, indent=1, default=parameters.plain), arrays)
    except archive.TooLargeError as limit:
        raise ValueError(
            f"This model is over a model file's limit of {limit}. Fit a smaller one, or pickle it."
        ) from None


Model = TypeVar("Model")


def load(path: str | os.PathLike[str], encoder: Any, build: Callable[[State], Model]) -> Model:
    """What `build` makes of a file's state. A file whose parameters it refuses is damaged."""
    moved = None if encoder is None else resolve_encoder(encoder)
    with Path(path).expanduser().open("rb") as file:
        try:
            document, arrays = archive.read(file)
            require(document["format"] == schema.FORMAT, "it has another format")
            is_newer = document["version"] > schema.VERSION
            if not is_newer:
                state = _state(*upgrade.model_file(document, arrays))
                if moved is not None:
                    given = state.parameters | {"encoder": encoder}
                    state = replace(state, encoder=moved, parameters=given)
                model = build(state)
        except archive.TooLargeError as limit:
            raise ValueError(
                f"{path} is over a model file's limit of {limit}, so skfairsum did not write it. "
                "Make a new one with save() or `skfairsum fit`."
            ) from None
        except (*_BAD_ARCHIVE, *_BAD_CONTENT) as error:
            cause = f" ({error})" if isinstance(error, schema.SchemaError) else ""
            raise ValueError(
                f"{path} is not a skfairsum model, or is truncated or damaged{cause}. Copy it "
                "again, or make a new one with save() or `skfairsum fit`."
            ) from error
    if is_newer:
        raise ValueError(
            f"{path} has format version {document['version']}, which is newer than this "
            f"skfairsum ({__version__}) reads. Upgrade skfairsum."
        )
    parameters.check_encoder(state.encoder, document["encoder"], path)
    return model


def _state(document: dict[str, Any], arrays: Arrays) -> State:
    require(document["version"] >= 1, "it has no known version")
    checked_keys(document, schema.DOCUMENT)
    checked_keys(document["encoder"], schema.ENCODER)
    require(0 < document["strength"] <= 1, "its strength is not between 0 and 1")
    classes, groups = document["classes"], document["groups"]
    task = "regression" if classes is None else "classification"
    require(document["task"] == task, "its task does not fit its classes")
    n_outputs = (1 if classes is None else len(classes), len(groups))

    kind = STORED_RULES[document["rule"]]
    # A probe has one column for two labels.
    sizes = {"decision columns": n_outputs[0], "group columns": n_outputs[1]}
    sizes = {name: size if size > 2 else 1 for name, size in sizes.items()}
    settings = {one.name: one.type for one in fields(kind.SETTINGS)} if kind.SETTINGS else {}
    rule = kind.from_state(
        checked_keys(document["rule_settings"], settings),
        checked_arrays(arrays, "rule", kind.ARRAYS, sizes),
    )
    has_vectors = rule.n_dimensions is None or rule.n_dimensions > 0
    require(rule.is_sound and has_vectors, "its rule holds impossible numbers")
    network = None
    if kind.needs_network:
        network = _network(arrays, document["n_convolutions"], n_outputs)
        require(rule.n_dimensions in (None, network.n_dimensions), "its parts do not fit together")
    encoder = parameters.restore_encoder(document["encoder"])
    return State(
        parameters.restore_parameters(document["parameters"])
        | {"encoder": document["encoder"]["name"] or encoder},
        encoder,
        network,
        rule,
        task,
        None if classes is None else _label_array(classes),
        _label_array(groups),
        **{name: document[name] for name in _PLAIN},
    )


def _network(arrays: Arrays, n_convolutions: int, n_outputs: tuple[int, int]) -> Network:
    _, n_dimensions, n_filters = arrays["convolution0/kernel"].shape
    sizes = {"dimensions": n_dimensions, "filters": n_filters}
    sizes["pooled"] = 2 * n_filters * n_convolutions
    convolutions = [
        checked_arrays(arrays, f"convolution{number}", schema.CONVOLUTION, sizes)
        for number in range(n_convolutions)
    ]
    heads = [
        checked_arrays(arrays, f"head{number}", schema.HEAD, sizes | {"outputs": size})
        for number, size in enumerate(n_outputs)
    ]
    weights = [array for layer in (*convolutions, *heads) for array in layer.values()]
    require(all(w.size and w.dtype == np.float32 for w in weights), "a layer is not of float32")
    return Network(tuple(Convolution(**c) for c in convolutions), tuple(Head(**h) for h in heads))


def _labels(labels: np.ndarray) -> list[Any]:
    return [x if isinstance(x, str | int | float) else str(x) for x in labels.tolist()]


def _label_array(labels: list[Any]) -> np.ndarray:
    return np.array(labels, object if any(isinstance(x, str) for x in labels) else None)
