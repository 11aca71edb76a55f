// The overrides file, which has the record's columns: see review/overrides.py.

const TRUTHS = new Map(data.file.truths);
const { required: REQUIRED, ties: TIES } = data.file;
const truth = (cell) => TRUTHS.get(cell?.trim().toLowerCase());
const spelled = (isTrue) => (isTrue ? "TRUE" : "FALSE");
const COLUMNS = {
  row: (s) => s.subject.row,
  start: (s) => s.start,
  end: (s) => s.end,
  sentence: (s) => s.wording,
  kept: (s) => spelled(s.kept),
  reason: (s) => (isOverridden(s) ? "override" : s.reason),
  note: (s) => s.note,
  original: (s) => s.original,
  source_row: (s) => s.sourceRow,
  source_column: (s) => data.columns[s.column] ?? "",
  model_kept: (s) => spelled(s.chosen),
  model_sentence: (s) => s.modelWording,
  ...(subjects.some(({ id }) => id !== null) && { subject: (s) => s.subject.id }),
};

// A subject's own marks travel on a sentence's row. This stands in where it has none.
const blankOf = (subject) => (subject.blank ??= {
  subject, at: 0, start: 0, end: 0, wording: "", modelWording: "", original: "", note: "",
  reason: "", sourceRow: "", kept: false, chosen: false,
});
const firstOf = (subject) => subject.sentences[0] ?? blankOf(subject);

// `place` is the sentence or the subject to come back to. Only the page reads the last two columns.
function overridesFile(place) {
  const carrier = (item) => (isSubject(item) ? firstOf(item) : item);
  const rows = distinct([...worked, ...(place ? [place] : [])].map(carrier))
    .sort((a, b) => a.subject.row - b.subject.row || a.at - b.at)
    .map((sentence) => [
      ...Object.values(COLUMNS).map((value) => value(sentence)),
      spelled(sentence.subject.checked),
      spelled(place && sentence === carrier(place)),
    ]);
  return csvOf([[...Object.keys(COLUMNS), "checked", "last_seen"], ...rows]);
}

// Whether a spreadsheet could have made `cell` of `written`: see review/cells.py.
function couldBe(cell, written) {
  if (cell === String(written)) return true;
  const [left, right] = [cell, written].map((value) =>
    String(value).normalize("NFKC").replace(/[\s\x00-\x1f'?\ufffd\p{Surrogate}]/gu, ""));
  const bothAre = (pattern) => pattern.test(left) && pattern.test(right);
  if (bothAre(/^[-+]?(?:\d+\.?\d*|\.\d+)$/)) return Number(left) === Number(right);
  if (truth(left) !== undefined) return truth(left) === truth(right);
  return left === right || bothAre(new RegExp(`^(?:${data.file.value})$`, "i"));
}

async function workIn(file) {
  for await (const rows of tablesIn(file)) {
    const names = Array.from(rows.next().value?.[1] ?? [], (name) => name?.trim().toLowerCase());
    if (REQUIRED.every((name) => names.includes(name))) return workInRows(names, rows);
  }
  throw new Error(`It has no table with the columns ${REQUIRED.join(", ")}. ${INSTEAD}`);
}

// The work that a table holds, and the place to come back to. Throws where a row cannot be
// followed. Only what differs from the table's own model_kept and model_sentence counts.
function workInRows(names, rows) {
  const byRow = new Map(subjects.map((subject) => [subject.row, subject]));
  const found = { work: new Map(), place: null, nStale: 0 };
  for (const [number, cells] of rows) {
    const row = Object.fromEntries(names.map((name, at) => [name, unguarded(cells[at] ?? "")]));
    if (REQUIRED.every((name) => !row[name])) continue;
    const about = row.original || row.sentence;
    const fault = (what) => new Error(`Row ${number}, about “${about.slice(0, 200)}”, ${what}.`);
    const kept = truth(row.kept);
    if (kept === undefined) throw fault("needs TRUE or FALSE for kept");

    const subject = byRow.get(Number(row.row));
    const sentence = subject && (subject.sentences.length ? subject.sentences : [blankOf(subject)])
      .find(({ start, end }) => start === Number(row.start) && end === Number(row.end));
    const holds = (name) => !(name in row && name in COLUMNS) || couldBe(row[name], COLUMNS[name](sentence));
    const wish = {
      ...(kept !== (truth(row.model_kept) ?? sentence?.chosen) && { kept }),
      ...(isEdit(row) && { wording: row.sentence.trim() }),
    };
    if (!sentence || !TIES.every(holds)) {
      if (Object.keys(wish).length) throw fault("no longer matches a sentence at that place");
      found.nStale += Boolean(row.note || truth(row.checked));
      continue;
    }
    if (wish.wording === "") {
      if (kept) throw fault("has an empty sentence. To cut it, write FALSE for kept");
      delete wish.wording;
    }
    if (truth(row.checked)) found.work.set(subject, { checked: true });
    if (truth(row.last_seen)) found.place = sentence;
    if (!subject.sentences.length) continue;
    const earlier = found.work.get(sentence) ?? {};
    if (Object.keys(wish).some((key) => key in earlier && earlier[key] !== wish[key])) {
      throw fault("contradicts an earlier row");
    }
    if (row.note) wish.note = row.note;
    if (Object.keys(wish).length) found.work.set(sentence, { ...earlier, ...wish });
  }
  return found;
}

const isEdit = (row) => Boolean(row.model_sentence) && !couldBe(row.sentence, row.model_sentence);

// The changes that put a file's work in place of the page's.
function replacing(work) {
  return distinct([...worked, ...work.keys()])
    .map((item) => [item, { ...noWorkOn(item), ...work.get(item) }]);
}
