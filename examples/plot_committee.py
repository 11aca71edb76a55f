"""
From a workbook to a committee
==============================

The whole route in Python, with no labels and no model: read the reviews, redact them, check the
result, and write the packet. The reviews here are synthetic.
"""

import tempfile
from pathlib import Path

import pandas as pd

from skfairsum import Redactor, TextScrubber, read_criteria, read_texts

scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)
rows = [
    (
        "T1",
        "Tessa Quill",
        2025,
        5,
        "Tessa explains well, and she is so pretty. Her exams are fair.",
    ),
    ("T1", "Tessa Quill", 2026, 4, "Dr. Quill doesn't rush. She answers every question."),
    ("T2", "Owen Vole", 2026, 1, "He came to class drunk. Mr. Vole loses our homework."),
]
columns = ["instructor", "name", "year", "rating", "review"]
pd.DataFrame(rows, columns=columns).to_excel(book := folder / "reviews.xlsx", index=False)

# %%
# The route. The page's download, read with ``pd.read_csv``, can stand in for ``changes``.

texts = read_texts(
    book, text="review", subject="instructor", name="name", mean="rating", cite="year"
)
scrubber = TextScrubber(mode="role", role="instructor", name_column="name")
redactor = Redactor(scrubber=scrubber, text_column="review", **read_criteria("builtin:people"))
explanation = redactor.explain(texts)
explanation.to_page(folder / "review.html")  # for you alone: it holds the original text

changes = explanation.to_frame().query("reason == 'always_drop'")
changes = changes.assign(kept=True, sentence="The instructor explains well.")
checked = explanation.with_overrides(changes)
checked.to_document(folder / "packet.docx", key=folder / "key.xlsx")

# %%
# What the committee reads.

print(*checked.summaries, sep="\n---\n")
scratch.cleanup()
