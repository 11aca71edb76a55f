import copy
import gc
import sys
from dataclasses import replace

import matplotlib
import pytest
from distributed import Client, LocalCluster
from hypothesis import HealthCheck, settings

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.encoders import OnnxEncoder
from skfairsum.network.training import train
from skfairsum.rules.registry import RULES
from tests.helpers import KERNELS, quick
from tests.loopback import Server

matplotlib.use("Agg")
gc.set_threshold(50_000)  # with TensorFlow loaded, each full collection takes most of a second
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reviews():
    return make_evaluations(400, random_state=0)


@pytest.fixture(scope="session")
def reports():
    return make_inspections(400, random_state=0)


@pytest.fixture(scope="session")
def unseen():
    return make_evaluations(60, random_state=1)[0]


@pytest.fixture(scope="session")
def fitted_rules(reviews):
    return {rule: FairSumTransformer(**quick(rule)).fit(*reviews) for rule in RULES}


@pytest.fixture(params=RULES)
def fairsum(request, fitted_rules):
    """A fitted transformer for each rule, which a test may change."""
    return copy.deepcopy(fitted_rules[request.param])


@pytest.fixture
def paper(fitted_rules):
    return copy.deepcopy(fitted_rules["paper"])


@pytest.fixture
def balanced(fitted_rules):
    return copy.deepcopy(fitted_rules["balanced"])


@pytest.fixture
def brief_training(monkeypatch):
    """One epoch, for a test that checks nothing that a network learns."""

    def briefly(vectors, targets, settings, *rest):
        return train(vectors, targets, replace(settings, max_epochs=1), *rest)

    monkeypatch.setattr("skfairsum._base.train", briefly)


@pytest.fixture
def drop_kernels(monkeypatch):
    """A function after which the NumPy versions run. Skips a test that has no kernels to drop."""
    for name in KERNELS:
        pytest.importorskip(name)
    return lambda: [monkeypatch.setitem(sys.modules, name, None) for name in KERNELS]


@pytest.fixture(params=["compiled", "numpy"])
def either_arithmetic(request, monkeypatch):
    """Runs a test with the compiled kernels, and again as if there had been no compiler."""
    for name in KERNELS:
        if request.param == "compiled":
            pytest.importorskip(name)
        else:
            monkeypatch.setitem(sys.modules, name, None)


@pytest.fixture(scope="session")
def minilm():
    try:
        OnnxEncoder()._files()
    except OSError as error:
        pytest.skip(f"MiniLM cannot be downloaded here: {error}")
    return OnnxEncoder()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def client():
    """A Dask cluster of two worker processes, on loopback."""
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected
