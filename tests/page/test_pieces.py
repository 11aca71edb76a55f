"""A remark that was cut from a sentence, on the page."""

import pytest

from skfairsum import Redactor
from tests.page.helpers import applied, downloaded, load, summaries, toggle
from tests.test_remarks import (
    LEAVE,
    MARKED,
    PEOPLE,
    WHOLE_ROWS,
    row_for_the_whole_sentence,
    unmarked,
)


@pytest.mark.parametrize("marker", [None, "[cut]"])
def test_the_page_marks_and_restores_a_remark_as_the_copy_does(opened, marker):
    text = " ".join(["Nice accent!", *map(unmarked, MARKED[:11]), "\n" + unmarked(MARKED[11])])
    explanation = Redactor(**PEOPLE, cut_marker=marker).explain([text])
    page = opened(explanation)
    assert summaries(page) == explanation.summaries
    assert page.locator(".rewrite[data-was^='Despite maternity']").inner_text() == "[…]"
    for words in ("Despite", "explains well", "ran the trial", "knowledgeable"):
        toggle(page, words)
    assert "Despite parental leave, " in summaries(page)[0]
    assert summaries(page) == applied(explanation, downloaded(page)).summaries


@pytest.mark.parametrize(("changes", "expected"), WHOLE_ROWS[1:])
def test_the_page_loads_an_override_of_the_whole_sentence(opened, changes, expected):
    page = opened(Redactor(**PEOPLE).explain([f"Fair. {LEAVE} Kind."]))
    load(page, row_for_the_whole_sentence(**changes).to_csv(index=False).encode())
    assert summaries(page) == [f"Fair. {expected} Kind."]
