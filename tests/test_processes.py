"""What shows only in a new interpreter: imports, noise and global state."""

import json
import subprocess
import sys

import joblib
import psutil

from skfairsum import FairSumTransformer
from tests.helpers import QUICK, run_python


def test_stored_models_run_without_tensorflow(fitted_rules, unseen, tmp_path):
    joblib.dump((fitted_rules, unseen), tmp_path / "models.joblib")
    for rule, model in fitted_rules.items():
        model.save(tmp_path / rule)
    code = """
        import json, sys, joblib
        from skfairsum import FairSumTransformer
        pickled, texts = joblib.load("models.joblib")
        models = [*pickled.values(), *map(FairSumTransformer.load, pickled)]
        print(json.dumps([list(model.transform(texts)) for model in models]))
        assert not {"tensorflow", "keras", "wordllama"} & set(sys.modules)
    """
    expected = [list(model.transform(unseen)) for model in fitted_rules.values()]
    assert json.loads(run_python(code, tmp_path).stdout) == expected * 2


def test_a_fit_elsewhere_is_silent_tidy_and_the_same(balanced, unseen, tmp_path):
    code = f"""
        import logging, os, joblib
        from skfairsum import FairSumTransformer
        from skfairsum.datasets import make_evaluations
        before = dict(os.environ), list(logging.root.handlers), logging.root.level
        model = FairSumTransformer(selection="balanced", **{QUICK})
        model.set_params(cv=2).fit_transform(*make_evaluations(400, random_state=0))
        assert before == (dict(os.environ), logging.root.handlers, logging.root.level)
        joblib.dump(model, "model.joblib")
    """
    done = run_python(code, tmp_path)
    assert (done.stdout, done.stderr) == ("", "")
    elsewhere = joblib.load(tmp_path / "model.joblib")
    assert list(elsewhere.transform(unseen)) == list(balanced.transform(unseen))


def test_verbose_shows_progress(reviews, capsys):
    FairSumTransformer(verbose=True, **QUICK).fit(*reviews).transform(reviews[0])
    shown = capsys.readouterr().err
    assert all(stage in shown for stage in ("Encoding", "Training", "Reading"))


def test_help_imports_nothing_heavy():
    code = """
        import sys
        from skfairsum.cli import build_parser
        print(build_parser().format_help())
        assert not {"numpy", "pandas", "sklearn"} & set(sys.modules)
    """
    assert "summarize" in run_python(code).stdout


def test_workers_end_when_their_parent_is_killed():
    code = """if True:
        import time
        from skfairsum._core.runtime import process_map
        for _ in process_map(time.sleep, [0, 600], 2):
            print(flush=True)
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
        assert len(workers) >= 2
        try:
            parent.communicate(timeout=60)  # the pipe stays open while any of them lives
        except subprocess.TimeoutExpired:
            for worker in workers:
                worker.kill()
            raise
