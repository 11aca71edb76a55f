// The overrides file, which has the record's columns: see review/overrides.py.

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const TRUTHS = new Map(data.file.truths);
const { required: REQUIRED, ties: TIES } = data.file;
const COLUMNS = {
  row: (s) => s.subject.row,
  start: (s) => s.start,
  end: (s) => s.end,
  sentence: (s) => s.wording,
  kept: (s) => (s.kept ? "TRUE" : "FALSE"),
  reason: (s) => (isChanged(s) ? "override" : s.reason),
  note: (s) => s.note,
  source_row: (s) => s.sourceRow,
  source_column: (s) => data.columns[s.column],
  model_kept: (s) => (s.chosen ? "TRUE" : "FALSE"),
  ...(subjects.some(({ id }) => id !== null) && { subject: (s) => s.subject.id }),
};

function overridesFile() {
  const guarded = (text) => (FORMULA.test(text) ? `'${text}` : text);
  const cell = (value) => `"${guarded(String(value)).replaceAll('"', '""')}"`;
  const lines = [...edited]
    .sort((a, b) => a.subject.row - b.subject.row || a.at - b.at)
    .map((sentence) => Object.values(COLUMNS).map((value) => cell(value(sentence))).join(","));
  // The byte order mark tells Excel that this is UTF-8.
  return `\ufeff${[Object.keys(COLUMNS).join(","), ...lines].join("\r\n")}\r\n`;
}

function decoded(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function rowsOf(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cells = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "gy");
  const rows = [[]];
  for (const [, inQuotes, bare, end] of text.matchAll(cells)) {
    const cell = inQuotes?.replaceAll('""', '"') ?? bare;
    rows.at(-1).push(cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell);
    if (end !== separator) rows.push([]);
  }
  return rows;
}

function isSame(cell, written) {
  const [left, right] = [cell, written].map((value) =>
    String(value).normalize("NFKC").replace(/[\s\x00-\x1f'?\ufffd\p{Surrogate}]/gu, ""));
  return left === right || (left !== "" && right !== "" && Number(left) === Number(right));
}

// What a file asks for each sentence that it lists. Throws where a row cannot be followed.
function wishesIn(text) {
  const [header, ...rows] = rowsOf(text);
  const names = header.map((name) => name.trim().toLowerCase());
  if (!REQUIRED.every((name) => names.includes(name))) {
    throw new Error(`It must be a CSV file with the columns ${REQUIRED.join(", ")}.`);
  }
  const truth = (cell) => TRUTHS.get(cell?.trim().toLowerCase());
  const byRow = new Map(subjects.map((subject) => [subject.row, subject]));
  const wishes = new Map();
  rows.forEach((cells, at) => {
    const row = Object.fromEntries(names.map((name, column) => [name, cells[column] ?? ""]));
    if (REQUIRED.every((name) => !row[name])) return;
    const fault = (what) => new Error(`Row ${at + 2}, about “${row.sentence}”, ${what}.`);
    const kept = truth(row.kept);
    if (kept === undefined) throw fault("needs TRUE or FALSE for kept");

    const sentence = byRow.get(Number(row.row))?.sentences
      .find(({ start, end }) => start === Number(row.start) && end === Number(row.end));
    const holds = (name) =>
      !(name in row && name in COLUMNS) || isSame(row[name], COLUMNS[name](sentence));
    if (!sentence || !TIES.every(holds)) {
      if (kept === (truth(row.model_kept) ?? sentence?.chosen)) return; // it is no override
      throw fault("no longer matches a sentence at that place");
    }
    const earlier = wishes.get(sentence);
    if (earlier && earlier.kept !== kept) throw fault("contradicts an earlier row");
    wishes.set(sentence, { kept, note: row.note || earlier?.note || "" });
  });
  return wishes;
}

function replaceEdits(wishes) {
  for (const sentence of [...edited]) edit(sentence, { kept: sentence.chosen, note: "" });
  for (const [sentence, wish] of wishes) edit(sentence, wish);
  unsaved.clear();
}
