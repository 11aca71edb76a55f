"""The table and the options that the command's tests share."""

import pandas as pd

from skfairsum.datasets import make_evaluations

COLUMNS = "--text review --decision rating --sensitive gender"
FAITHFUL = f"{COLUMNS} --selection faithful"
MODEL = "--text review --model model.fairsum"
WHOLE = "--length 100% --alpha 0"


def table():
    texts, ratings, gender = make_evaluations(160, random_state=0)
    ids = [f"{number:04d}" for number in range(160)]
    return pd.DataFrame({"id": ids, "review": texts, "rating": ratings, "gender": gender})


def read(name):
    reader = pd.read_excel if name.endswith(".xlsx") else pd.read_csv
    return reader(name, dtype=str, keep_default_na=False)
