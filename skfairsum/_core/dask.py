"""Lazy `transform` of Dask collections. Dask is imported only once one is passed."""

import copy
from typing import Any


def is_collection(X: Any) -> bool:
    return hasattr(type(X), "__dask_graph__")


def refuse_in_fit(X: Any) -> None:
    if is_collection(X):
        raise ValueError(
            "fit runs on one machine and cannot take a Dask collection. Fit on a sample, such as "
            "frame.sample(frac=0.01).compute(); transform then takes the whole."
        )


def transform_lazily(transformer: Any, X: Any) -> Any:
    import dask

    if not hasattr(X, "map_partitions") or not hasattr(X, "index"):
        raise ValueError(f"X is a Dask {type(X).__name__}; pass a Dask Series or DataFrame.")
    # A copy, so that changing alpha before compute() cannot change the result.
    frozen = copy.copy(transformer)
    frozen.n_jobs, frozen.verbose = 1, False
    # As a task of its own, the model travels once to each worker, not with each partition.
    model = dask.delayed(frozen, traverse=False)
    return X.map_partitions(_transform, model, meta=_transform(X._meta, frozen))


def _transform(partition: Any, transformer: Any) -> Any:
    # Dask cannot tell the Parquet type of an object column.
    return transformer.transform(partition).astype("string[python]")
