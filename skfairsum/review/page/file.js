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
  choices: (s) => (s.at ? "" : s.subject.choices),
  checked: (s) => spelled(s.subject.checked),
  fingerprint: (s) => fingerprintOf(s.original) + fingerprintOf(s.modelWording),
  ...(subjects.some(({ id }) => id !== null) && { subject: (s) => s.subject.id }),
};

// A subject's own marks travel on a sentence's row. This stands in where it has none.
const blankOf = (subject) => (subject.blank ??= {
  subject, at: 0, start: 0, end: 0, wording: "", modelWording: "", scrubbed: "", original: "", note: "",
  reason: "", sourceRow: "", kept: false, chosen: false,
});
const firstOf = (subject) => subject.sentences[0] ?? blankOf(subject);

// `place` is the sentence or the subject to come back to. Only the page reads the last column.
function overridesFile(place) {
  const carrier = (item) => (isSubject(item) ? firstOf(item) : item);
  const rows = distinct([...worked, ...(place ? [place] : [])].map(carrier))
    .sort((a, b) => a.subject.row - b.subject.row || a.at - b.at)
    .map((s) => [...Object.values(COLUMNS).map((value) => value(s)), spelled(place && s === carrier(place))]);
  return csvOf([[...Object.keys(COLUMNS), "last_seen"], ...rows]);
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

// The same as in review/cells.py.
function fingerprintOf(text) {
  let [low, high] = [1, 0]; // Adler-32
  for (const letter of text.replace(/_x[0-9A-F]{4}_|[^A-Za-z0-9]/g, "")) {
    low = (low + letter.charCodeAt()) % 65521;
    high = (high + low) % 65521;
  }
  return `x${(high * 65536 + low).toString(16)}`;
}

// Replace All changes a row's original and model_sentence too. This puts them back, so that the
// new wording counts as an edit.
function restored(row, sentence, fault) {
  const [original, wording] = row.fingerprint?.match(/x[0-9a-f]+/g) ?? NONE;
  // An older record has no fingerprints, and shows it only by the length of its original.
  const isResized = sentence && [...(row.original ?? "")].length !== row.end - row.start;
  const isAltered = (name, fingerprint, today = "") => row[name] && !couldBe(row[name], today)
    && (fingerprint ? fingerprintOf(row[name]) !== fingerprint : name === "original" && isResized);
  const isNewWording = isAltered("model_sentence", wording, sentence?.modelWording);
  if (!isNewWording && !isAltered("original", original, sentence?.original)) return row;
  if (!sentence || fingerprintOf(sentence.original) !== original) throw fault(data.file.altered);
  return { ...row, original: sentence.original, ...(isNewWording && { model_sentence: sentence.modelWording }) };
}

function choicesAskedFor(row, fault) {
  return (row.choices ?? "").split(/[\r\n]+/).map(oneLine).filter(Boolean).map((line) => {
    const [, choice, words] = line.match(new RegExp(`^${data.file.choice}$`, "i")) ?? NONE;
    if (!words) throw fault(`has the choice “${line}”. ${data.file.choiceAdvice}`);
    return [words, choice.toLowerCase().replace("person", "Person")];
  });
}

// The wording that a person typed, if any. A spreadsheet would have changed both cells alike.
function editIn(row) {
  const [typed, written] = [row.sentence, row.model_sentence ?? ""].map((cell) => cell.trim());
  return written && typed !== written && isReworded(typed, written) ? { edit: typed } : {};
}

// Whether a row is about these sentences. The scrubbed wording is no tie, since scrubbers improve.
function isTied(row, sentences, isExact) {
  const holds = (name) => !(name in row && name in COLUMNS) || (name === "original" && !isExact)
    || couldBe(row[name], COLUMNS[name](sentences[0]));
  if (!sentences.length || !TIES.every(holds)) return false;
  const written = row.original ?? (row.model_sentence || row.sentence);
  if (isExact && ("original" in row || couldBe(written, sentences[0].scrubbed))) return true;
  // All that is left to go by is that its words could have come from there.
  const own = sentences.map(({ original, scrubbed }) => `${original} ${scrubbed}`);
  const known = new Set(wordsOf(unaccented([data.file.standIns, ...own].join(" "))));
  return wordsOf(unaccented(written)).every((word) => known.has(word));
}

// The work that a file holds, the place to come back to, and the rows that call for a remark.
// Throws where a row cannot be followed.
async function workIn(file) {
  const found = { work: new Map(), place: null, stale: [], moved: [], reworded: [] };
  for await (const rows of tablesIn(file)) {
    const names = Array.from(rows.next().value?.[1] ?? [], (name) => name?.trim().toLowerCase());
    if (!REQUIRED.every((name) => names.includes(name))) continue;
    for (const [number, cells] of rows) {
      const row = Object.fromEntries(names.map((name, at) => [name, unguarded(cells[at] ?? "")]));
      if (REQUIRED.some((name) => row[name])) follow(row, number, found);
    }
    return found;
  }
  throw new Error(`It has no table with the columns ${REQUIRED.join(", ")}. ${INSTEAD}`);
}

// Only what differs from the row's own model_kept and model_sentence counts.
function follow(row, number, found) {
  const about = (row.original || row.sentence).slice(0, 200);
  const fault = (what) => new Error(`Row ${number}, about “${about}”, ${what}.`);
  const [kept, start, end] = [truth(row.kept), Number(row.start), Number(row.end)];
  if (kept === undefined) throw fault("needs TRUE or FALSE for kept");

  const subject = subjects[Number(row.row) - 1];
  const own = !subject ? NONE : subject.sentences.length ? subject.sentences : [blankOf(subject)];
  const exact = own.find((sentence) => sentence.start === start && sentence.end === end);
  row = restored(row, exact, fault);
  const choices = choicesAskedFor(row, fault);
  const wish = { ...(kept !== (truth(row.model_kept) ?? exact?.chosen) && { kept }), ...editIn(row) };
  const isChange = Object.keys(wish).length > 0;
  const touched = exact ? [exact] : own.filter((s) => s.start < end && start < s.end);
  // The sentence may now be in pieces, which fit it. Or it ends elsewhere, and an edit has no place.
  const fits = touched[0]?.start === start && touched.at(-1).end === end
    && touched.slice(1).every((s) => s.continues);
  const sentences = fits || !("edit" in wish) ? touched : NONE;
  if (!isTied(row, sentences, exact)) {
    if (isChange || choices.length) throw fault("no longer matches a sentence at that place");
    if (row.note || truth(row.checked)) found.stale.push(number);
    return;
  }
  if (wish.edit === "") {
    if (kept) throw fault("has an empty sentence. To cut it, write FALSE for kept");
    delete wish.edit;
  }
  if (!fits && isChange) found.moved.push(number);
  else if (exact && !("model_sentence" in row || couldBe(row.sentence, exact.wording))) found.reworded.push(number);
  const marks = found.work.get(subject) ?? noWorkOn(subject);
  found.work.set(subject, {
    checked: marks.checked || Boolean(truth(row.checked)),
    choices: cellOf(new Map([...choicesIn(marks.choices), ...choices])),
  });
  if (truth(row.last_seen)) found.place = sentences[0];
  for (const sentence of subject.sentences.length && (isChange || row.note) ? sentences : NONE) {
    const earlier = found.work.get(sentence) ?? {};
    if (Object.keys(wish).some((key) => key in earlier && earlier[key] !== wish[key])) {
      throw fault("contradicts an earlier row");
    }
    // The first piece carries an edit of the whole sentence, and the others go.
    const share = exact || !("edit" in wish) ? wish : sentence === sentences[0] ? { ...wish, kept } : { kept: false };
    found.work.set(sentence, { ...earlier, ...share, ...(row.note && { note: row.note }) });
  }
}

function remarksOn({ stale, moved, reworded }) {
  const listing = (rows) => rows.slice(0, 5).join(", ") + (rows.length > 5 ? ` and ${rows.length - 5} more` : "");
  return [
    [stale, "the text has changed, so the note or the check was left out"],
    [moved, "sentences now end elsewhere, so each override covers all that it touches"],
    [reworded, "the wording is not today's; with no model_sentence column it is not taken as an edit"],
  ].filter(([rows]) => rows.length).map(([rows, what]) => ` In row ${listing(rows)}, ${what}.`).join("");
}
