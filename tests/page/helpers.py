"""A small office's texts, and what a person does on their review page."""

from dataclasses import replace

import pandas as pd

from skfairsum.io.sources import with_sources
from skfairsum.review.overrides import overridden, read_file
from skfairsum.text.source import Cell, Source
from tests.test_overrides import keeping_all, of_column

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- {{ 7 * 7 }} \ud800'
# For each subject, its reviews; for each review, a cell of each column.
SUBJECTS = {
    "Plain": [["The lectures are clear. Exams are fair.", "Office hours are short."]],
    "007": [
        ['She explains well. She is a mother. =SUM(A1), she says, "twice".', "Grades come late."],
        ["A caring mother.", ""],
        ["Labs are long | Notes help | Tests are hard.", "Café talk; it drags. Bring a pen."],
    ],
    HOSTILE: [[HOSTILE, ""]],
}
LONG = {"Long": [[f"Week {n} was fine. Quiz {n} was hard.", ""] for n in range(40)]}
NAMES = {"Plain": "Søren Ångström"}
COLUMNS = ["good", "bad"]
_SELECT = """(element, words) => {
    const place = (at) => {
        const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (at > texts.nextNode().length) at -= texts.currentNode.length;
        return [texts.currentNode, at];
    };
    const start = element.textContent.indexOf(words);
    getSelection().setBaseAndExtent(...place(start), ...place(start + words.length));
}"""


def explained(subjects=SUBJECTS, **parameters):
    texts, sources, row = [], [], 1
    for subject, reviews in subjects.items():
        text, cells = "", []
        for review in reviews:
            row += 1
            for column, cell in zip(COLUMNS, review, strict=True):
                if cell:
                    cells.append(Cell(len(text), row, column))
                    text += cell + "\n\n"
        source = Source("staff.xlsx", row - len(reviews) + 1, COLUMNS, cells, subject, {})
        texts.append(text.strip())
        sources.append(source)
    frame = with_sources(
        pd.DataFrame(texts, [source.row for source in sources], dtype=object), texts, sources
    )
    names = [NAMES.get(subject, "") for subject in subjects]
    return replace(keeping_all(**parameters).explain(frame), names=names)


def having(explanation, words, **values):
    """As if the model had given those values to the sentences that hold `words`."""
    table = explanation.table.copy()
    holds = table["original"].str.contains(words).tolist()
    values |= {f"model_{name}": values[name] for name in ("kept", "reason") if name in values}
    for name, value in values.items():
        table[name] = [value if new else old for new, old in zip(holds, table[name], strict=True)]
    return replace(explanation, table=table)


def applied(explanation, path):
    return overridden(explanation, read_file(path))


def copied(explanation, number):
    """A subject's summaries, as the copy has them."""
    return [of_column(explanation, column)[number] for column in COLUMNS]


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def sentence(page, words):
    return page.locator(".sentence", has=page.locator(".words", has_text=words))


def toggle(page, words):
    sentence(page, words).locator(".words").click()


def select(page, words, place=".quote"):
    """Selects the first use of some words, which may run through marks."""
    page.locator(place, has_text=words).first.evaluate(_SELECT, words)


def member(page, name):
    return page.locator("#members li", has=page.locator(".names", has_text=name))


def decide(page, name, choice):
    member(page, name).first.get_by_role("button", name=choice).click()


def reword(page, words, wording):
    sentence(page, words).get_by_role("button", name="Edit", exact=True).click()
    sentence(page, words).get_by_label("Wording").fill(wording)


def choose(page, subject):
    page.locator("#subjects button", has_text=subject).click()


def summaries(page):
    return page.locator(".summary").all_text_contents()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download overrides").click()
    path = download.value.path().with_suffix(".csv")
    download.value.save_as(path)
    return path


def load(page, content, name="o.csv"):
    """Returns what the page says of it."""
    page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": content})
    return page.locator("#message", has_text=f"from {name}").inner_text()
