"""Turn what users pass into plain lists and arrays, or say what is wrong with it."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from skfairsum._core.limits import MAX_TEXT_LENGTH, TextLimitError

SOURCE_PREFIX = "skfairsum_source_"


def is_frame(X: Any) -> bool:
    return hasattr(X, "columns") and not isinstance(X, pd.Series)


def as_list(names: Any) -> list[Any]:
    """None, one name or several, as a list."""
    if names is None:
        return []
    return list(names) if isinstance(names, list | tuple | np.ndarray | pd.Index) else [names]


def listing(values: Iterable[Any], most: int = 10) -> str:
    shown = [repr(value.item() if isinstance(value, np.generic) else value) for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def column(X: Any, name: Any, parameter: str) -> Any:
    if not is_frame(X):
        raise ValueError(
            f"{parameter}={name!r} needs X to be a DataFrame, got {type(X).__name__}. Pass a "
            f"DataFrame that has this column, or leave {parameter} out."
        )
    if (count := list(X.columns).count(name)) != 1:
        raise ValueError(
            f"{parameter}={name!r} must name one column of X, and names {count}. "
            f"The columns are {listing(X.columns, 30)}."
        )
    return X[name]


def source_columns(X: Any) -> list[Any]:
    """Those that `read_texts` added to the frame `X`, for where its texts came from."""
    return [name for name in getattr(X, "columns", ()) if str(name).startswith(SOURCE_PREFIX)]


def find_text_column(X: Any, text_column: Any, other_columns: Any = None) -> Any:
    """The name of the column of frame `X` that holds the texts."""
    if text_column is not None:
        return text_column
    others = [*as_list(other_columns), *source_columns(X)]
    candidates = [name for name in X.columns if name not in others]
    if len(candidates) != 1:
        raise ValueError(
            f"X has the columns {listing(X.columns, 30)}. Say which one holds the texts with "
            "text_column=..., or pass that column alone."
        )
    return candidates[0]


def check_texts(X: Any, text_column: Any = None, other_columns: Any = None) -> list[str]:
    """The texts in `X`; a missing one is ""."""
    if isinstance(X, str | bytes):
        raise ValueError("X is a single string; expected one text for each row. Pass [text].")
    if is_frame(X):
        X = column(X, find_text_column(X, text_column, other_columns), "text_column")
    if sparse.issparse(X):
        raise ValueError("X is a sparse matrix; expected texts. Put this step before vectorizers.")
    texts = _one_dimensional(X, "X").tolist()
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            if pd.isna(text) is not True:
                raise ValueError(
                    f"X must hold texts, but row {row} is {type(text).__name__} {text!r:.40}. "
                    "Pass the strings themselves, before any vectorizer; decode bytes first."
                )
            texts[row] = ""
        elif len(text) > MAX_TEXT_LENGTH:
            raise TextLimitError(
                row, f"has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}"
            )
    return texts


def like_input(X: Any, texts: Sequence[str], name: Any = None) -> Any:
    """Strings in one dimension: a Series with the index of pandas input, else an object array."""
    result = np.array(texts, dtype=object)
    if isinstance(X, pd.Series | pd.DataFrame):
        return pd.Series(result, index=X.index, dtype=object, name=name)
    return result


def as_objects(values: Any, name: str) -> np.ndarray:
    if isinstance(values, str | bytes | Mapping | Set) or not (
        isinstance(values, Iterable) or hasattr(values, "__array__")
    ):
        raise ValueError(
            f"{name} is {type(values).__name__} {values!r:.40}; expected a list, array or Series "
            "with one value for each row."
        )
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.to_numpy(dtype=object)
    if hasattr(values, "to_list"):  # Polars
        values = values.to_list()
    return np.array(values if hasattr(values, "__array__") else list(values), dtype=object)


def _one_dimensional(values: Any, name: str) -> np.ndarray:
    array = as_objects(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        expected = "one text (a string)" if name == "X" else "one value"
        raise ValueError(
            f"{name} has shape {array.shape}; expected {expected} for each row. Pass one column."
        )
    return array


def are_missing(values: np.ndarray) -> np.ndarray:
    is_blank = [isinstance(value, str) and not value.strip() for value in values]
    return pd.isna(values) | np.array(is_blank, bool)


def check_column(values: Any, name: str, n_rows: int | None = None) -> np.ndarray:
    """One value for each row, none missing, in their natural dtype."""
    array = _one_dimensional(values, name)
    if n_rows is not None and len(array) != n_rows:
        raise ValueError(
            f"The lengths differ: {name} has {len(array)} values for {n_rows} rows. "
            "Pass one value for each row."
        )
    if len(missing := np.flatnonzero(are_missing(array))):
        raise ValueError(
            f"{name} has {len(missing)} missing values (NaN, None or blank), in rows "
            f"{listing(missing, 5)}. Drop those rows or fill them in."
        )
    kind = pd.api.types.infer_dtype(array)
    is_numeric = kind in ("integer", "floating", "mixed-integer-float", "boolean")
    return np.array(array.tolist()) if is_numeric else array


def check_numbers(values: Any, name: str, n_rows: int | None = None) -> np.ndarray:
    array = check_column(values, name, n_rows)
    try:
        numbers = array.astype(float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must hold numbers here, got {listing(pd.unique(array), 5)}. Convert them, "
            "or treat them as classes."
        ) from None
    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} holds NaN or infinity. Drop those rows or fill them in.")
    return numbers


def check_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_numbers(sample_weight, "sample_weight", n_rows)
    if (weights < 0).any() or not weights.any():
        raise ValueError("sample_weight must be 0 or more in every row, and above 0 in some.")
    return weights


def check_choice(name: str, value: Any, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(choices)}; got {value!r}.")


def check_integer(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")
    return int(value)


def check_real(name: str, value: Any, below: float = math.inf, zero: bool = True) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 0 <= float(value) < below or not (zero or value):
        bounds = "a non-negative number (0 or more)" if zero else "a number above 0"
        limit = f" below {below}" if below < math.inf else ""
        raise ValueError(f"{name} must be {bounds}{limit}; got {value!r}.")
    return float(value)


def check_length(length: Any) -> float | int:
    is_count = isinstance(length, Integral) and int(length) >= 1
    is_share = isinstance(length, Real) and 0 < float(length) <= 1
    if isinstance(length, bool) or not (is_count or is_share):
        raise ValueError(
            "length must be a share of the words above 0 and up to 1.0, such as 0.5, or a whole "
            f"number of words, such as 150; got {length!r}."
        )
    return int(length) if is_count else float(length)


def check_share(name: str, value: Any) -> float:
    if check_real(name, value) > 1:
        raise ValueError(f"{name} is a share, from 0 to 1; got {value!r}.")
    return float(value)
