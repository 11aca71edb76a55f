"""Every snippet in the README and the manual, and every example."""

import re
import runpy
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from skfairsum.cli import main
from skfairsum.datasets import make_evaluations
from skfairsum.datasets._synthetic import make_reviews
from tests.audits import quick_attacker  # noqa: F401
from tests.helpers import ROOT

BLOCK = re.compile(r"^```(python|bash|text|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

pytestmark = [
    pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive"),
    pytest.mark.usefixtures("brief_training"),
]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


def write_users_files(model):
    texts, ratings, gender = make_evaluations(120, random_state=0)
    table = pd.DataFrame({"review": texts, "rating": ratings, "gender": gender})
    make_reviews(300).to_excel("reviews.xlsx", index=False)
    table.assign(id=table.index, note=texts, part=table.index // 60).to_parquet(
        "notes", partition_cols=["part"]
    )
    table.assign(note=texts).to_parquet("sample.parquet")
    model.save("model.fairsum")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_snippets(page, balanced, request, capsys):
    write_users_files(balanced)
    namespace = {"__name__": "snippet"}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if "tcp://scheduler:8786" in code:
            address = request.getfixturevalue("client").scheduler.address
            code = code.replace("tcp://scheduler:8786", address)
        if language == "text":  # what the snippet above it prints
            assert capsys.readouterr().out.endswith(code)
        elif language == "toml":
            Path("criteria.toml").write_text(code, "utf-8")
        elif language == "python":
            exec(code, namespace)
        elif not code.startswith("python3 -m venv"):  # .ci/run installs
            for command in code.replace("\\\n", " ").splitlines():
                program, *arguments = shlex.split(command)
                assert (program, main(arguments)) == ("skfairsum", 0)


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_examples(example, capsys):
    runpy.run_path(str(example))
    assert plt.get_fignums() or capsys.readouterr().out
