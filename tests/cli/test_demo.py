"""The first five minutes, with the real attackers."""

import re
from pathlib import Path

from tests.cli.files import read


def test_demo(run):
    Path("shown").mkdir()
    output = run("demo --out shown/a.html")
    assert all(word in output for word in ("Leakage", "MAE", "synthetic", "Before", "After"))
    assert not re.search("Warning|too small", output)
    assert "Open shown/a-review.html first." in output
    assert all(str(path) in output for path in Path("shown").iterdir())
    assert "a-workbook.xlsx" in Path("shown/a.html").read_text("utf-8")
    assert "harassed" in Path("shown/a-review.html").read_text("utf-8")
    reviews = read("shown/a-workbook.xlsx")
    first_names = "|".join(reviews.name.str.split().str[0].unique())
    assert reviews.review.str.contains(first_names).any()
    for copy in (read("shown/a-copy.xlsx"), read("shown/a-redacted.xlsx")):
        assert list(copy) == ["instructor", "mean_rating", "count_rating", "summary"]
        assert list(copy.instructor) == list(reviews.instructor.unique())
        assert not copy.summary.str.contains(first_names).any()
        assert "".join(copy.summary).count("harassed") == "".join(reviews.review).count("harassed")
