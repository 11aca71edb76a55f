import hashlib
import json
from pathlib import Path

import pandas as pd

from tests.cli.files import MODEL, table


def test_a_cluster_writes_what_one_machine_does(run, client):
    rows = table().assign(name="Maria Doe", more="Maria came late. A cute hat.")
    Path("notes").mkdir()
    for number in range(2):
        rows[80 * number :][:80].to_parquet(f"notes/{number}.parquet")
    Path("criteria.toml").write_text("always_keep.late.pattern = 'late'")
    command = (
        f"summarize notes {MODEL} --text more --name name --keep id --length 30% --mark-cuts "
        "--criteria criteria.toml"
    )
    run(f"{command} --record record.parquet --receipt here.json --out copy.parquet")
    cluster = f"--scheduler {client.scheduler.address}"
    run(f"{command} {cluster} --record record --receipt there.json --out copy")

    for name in ("copy", "record"):
        pd.testing.assert_frame_equal(pd.read_parquet(name), pd.read_parquet(f"{name}.parquet"))
    assert pd.read_parquet("copy").summary_more.str.startswith("This person came late.").all()
    here, there = (json.loads(Path(f"{name}.json").read_text()) for name in ("here", "there"))
    assert here["counts"] == there["counts"]
    lines = "".join(
        f"{hashlib.sha256(part.read_bytes()).hexdigest()}  {part.name}\n"
        for part in sorted(Path("copy").iterdir())
    )
    assert there["files"]["copy"]["sha256"] == hashlib.sha256(lines.encode()).hexdigest()


def test_a_workers_refusal_reaches_the_user_and_the_receipt(run, client):
    table()[:3].assign(name="Maria Doe").to_parquet("notes.parquet")
    cluster = f"--scheduler {client.scheduler.address} --receipt receipt.json --out copy"
    command = f"summarize notes.parquet {MODEL} --name name --keep name {cluster}"
    assert "--keep name would put" in run(command, 1)
    assert "warning: --keep name would put" in run(f"{command} --force")
    assert json.loads(Path("receipt.json").read_text())["forced"] == [
        "a name or id beside its text"
    ]
