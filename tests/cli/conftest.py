import shlex

import pytest

from skfairsum import FairSumTransformer
from skfairsum.cli import main
from tests.cli.files import table


@pytest.fixture(scope="session")
def model():
    rows = table()
    return FairSumTransformer(selection="faithful").fit(rows.review, rows.rating, rows.gender)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, model):
    """Runs a command in a folder that has reviews.csv and model.fairsum, and gives its output."""
    monkeypatch.chdir(tmp_path)
    table().to_csv("reviews.csv", index=False)
    model.save("model.fairsum")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(command, status=0):
        before = contents()
        found = main(shlex.split(command))
        output = capsys.readouterr()
        assert found == status, output.err
        if status:
            assert output.err.count("skfairsum: error: ") == 1
            assert output.err.splitlines()[-1].startswith("skfairsum: error: ")
            assert contents() == before
        return output.out + output.err

    return run
