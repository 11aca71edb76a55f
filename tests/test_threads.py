"""Every core by default, within the limits that the user has set."""

import os
import signal
import threading
import time
import warnings
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from skfairsum import FairSumTransformer, _chunks
from skfairsum._core import runtime
from skfairsum._core.limits import MAX_SENTENCES, TextLimitError
from skfairsum.datasets import make_evaluations
from skfairsum.encoders import StaticEncoder
from skfairsum.rules import corpus
from tests.helpers import HashingEncoder, run_python

MODELS = Path(__file__).parent / "frozen" / "release-1"
TEXTS = list(make_evaluations(80, random_state=3)[0])


@pytest.fixture(autouse=True)
def two_cores_and_small_chunks(monkeypatch):
    monkeypatch.setattr(runtime, "cpu_count", lambda: 2)
    monkeypatch.setattr(_chunks, "_SMALLEST_CHUNK", 1000)
    with threadpool_limits(2):
        yield


@pytest.fixture
def model():
    return FairSumTransformer.load(MODELS / "balanced.fairsum")


@pytest.fixture
def while_encoding(monkeypatch):
    """Has a function called as each chunk is encoded."""
    encode = corpus.encode
    return lambda spy: monkeypatch.setattr(corpus, "encode", lambda *a: (spy(), encode(*a))[1])


def test_two_chunks_go_through_a_native_call_at_once(model, while_encoding):
    arrived, both = set(), threading.Event()

    def meet():
        arrived.add(threading.get_ident())
        if len(arrived) == 2:
            both.set()
        assert both.wait(30)
        assert runtime.count_threads(None) == runtime.count_threads(2) == 1

    before = threadpool_info()
    while_encoding(meet)
    model.transform(TEXTS)
    assert len(arrived) == 2
    assert threadpool_info() == before


@pytest.mark.usefixtures("either_arithmetic")
@pytest.mark.parametrize("rule", ["paper", "balanced", "faithful"])
def test_results_do_not_depend_on_threads(rule, reviews):
    if rule == "faithful":
        model = FairSumTransformer(selection=rule).fit(*reviews)
    else:
        model = FairSumTransformer.load(MODELS / f"{rule}.fairsum")
    shared = model.explain(TEXTS).to_frame()
    assert shared.equals(model.set_params(n_jobs=1).explain(TEXTS).to_frame())


@pytest.mark.parametrize(("n_jobs", "limit"), [(1, 2), (None, 1)])
def test_a_limit_of_one_starts_no_thread(model, monkeypatch, n_jobs, limit):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("A thread was started."))
    with threadpool_limits(limit):
        model.set_params(n_jobs=n_jobs).transform(TEXTS * 5)


@pytest.mark.parametrize(("n_jobs", "expected"), [(1, 1), (None, 2)])
@pytest.mark.filterwarnings("ignore:The group looks independent")
def test_an_encoder_that_shares_its_work_obeys_n_jobs(reviews, n_jobs, expected):
    allowed = set()

    class Encoder(HashingEncoder):
        def encode(self, sentences):
            allowed.add(runtime.count_threads(None))
            return super().encode(sentences)

    model = FairSumTransformer(selection="faithful", encoder=Encoder(), n_jobs=n_jobs)
    model.fit(*(column[:100] for column in reviews)).transform(TEXTS)
    assert allowed == {expected}


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads as Linux does")
def test_the_environments_limit_holds_for_native_threads_too():
    code = f"""
        import os, threading
        from skfairsum import FairSumTransformer
        model = FairSumTransformer.load({str(MODELS / "balanced.fairsum")!r})
        model.transform(["One word."])
        threading.Thread.start = None
        before = os.listdir("/proc/self/task")
        model.transform([f"Room {{n}} was cold. Seat {{n}}b was wet." for n in range(5000)])
        assert os.listdir("/proc/self/task") == before
    """
    run_python(code, OMP_NUM_THREADS="1", RAYON_NUM_THREADS="2")


@pytest.mark.parametrize("parameter", ["splitter", "always_keep", "always_drop", "encoder_"])
def test_users_own_code_stays_on_their_thread(model, parameter):
    callers = set()

    def noted(result):
        callers.add(threading.get_ident())
        return result

    class Encoder:
        def encode(self, sentences):
            return noted(StaticEncoder().encode(sentences))

    own = {"splitter": lambda text: noted(text.split(". ")), "encoder_": Encoder()}
    setattr(model, parameter, own.get(parameter, ["exam", lambda sentence: noted(False)]))
    model.transform(TEXTS)
    assert callers == {threading.get_ident()}


def test_warnings_and_the_first_error_reach_the_caller(model, while_encoding):
    too_long = "Hi.\n\n" * (MAX_SENTENCES + 1)
    with pytest.raises(TextLimitError, match="row 80 "):
        model.transform([*TEXTS, too_long, too_long])
    while_encoding(lambda: warnings.warn("From a thread.", stacklevel=1))
    with pytest.warns(UserWarning, match="From a thread"):
        model.transform(TEXTS)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_waits_only_for_the_work_in_hand():
    begun = []

    def work(item):
        begun.append(item)
        if item == 5:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.01)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored in the background
    try:
        with pytest.raises(KeyboardInterrupt):
            runtime.thread_map(work, range(1000), 2)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert len(begun) < 500
