// The subjects, a person's work on them, and the summaries that result.

const data = JSON.parse(document.getElementById("data").textContent);
const NONE = Object.freeze([]);
const { subjects } = data;
for (const subject of subjects) {
  subject.label = subject.id || subject.documents[subject.sourceRow] || `Row ${subject.sourceRow}`;
  subject.sentences = subject.sentences.map((fields, at) => {
    const [scrubbed, original, gap, start, end, part, sourceRow, column,
      chosen, kept, reason, words, tone, rare] = fields;
    const cues = rare?.cues ?? NONE; // each has its words and its kind
    const scrubbings = rare?.rewrites ?? NONE; // each has a start, an end, the original and any mention
    return {
      subject, at, scrubbed, original: original || scrubbed, gap, start, end, part,
      sourceRow, column, chosen: !!chosen, kept: !!kept, reason, words, tone,
      edit: rare?.edit ?? "",
      note: rare?.note ?? "",
      criterion: rare?.criterion?.replaceAll("_", " ") ?? "",
      serious: rare?.serious?.replaceAll("_", " ") ?? "",
      giveaway: rare?.giveaway ?? false,
      continues: rare?.continues ?? false, // it is a further piece of the sentence before
      opensWithName: rare?.opensWithName ?? false,
      cues, scrubbings,
      modelWording: scrubbed, wording: scrubbed, rewrites: scrubbings, cuesLeft: cues, // see wording.js
    };
  });
}

// Where rows were merged or are documents, a review is a row, and may have paragraphs. Otherwise it is a part.
const hasWholeRows = subjects.some(({ sentences, documents }) =>
  Object.keys(documents).length || sentences[0]?.sourceRow !== sentences.at(-1)?.sourceRow);
const reviewOf = (sentence) => (hasWholeRows ? sentence.sourceRow : sentence.part);
const partOf = (sentence) => sentence.part;

const isKept = (sentence) => sentence.kept;
const isOverridden = (sentence) => sentence.kept !== sentence.chosen;
const isEdited = (sentence) => sentence.wording !== sentence.modelWording;
const isChanged = (sentence) => isOverridden(sentence) || (sentence.kept && isEdited(sentence));
const wordsIn = (sentences) => sentences.reduce((sum, sentence) => sum + sentence.words, 0);
const digits = new Intl.NumberFormat("en");
const counted = (n, noun) => `${digits.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];

// Work. An item is a sentence or a subject, and its work is what a person can set on it.

const isSubject = (item) => "sentences" in item;
const noWorkOn = (item) => (isSubject(item)
  ? { checked: false, choices: "" }
  : { kept: item.chosen, edit: "", note: "" });
const workOn = (item) => Object.fromEntries(Object.keys(noWorkOn(item)).map((key) => [key, item[key]]));
const subjectsOf = (items) => distinct([...items].map((item) => item.subject ?? item));
const stands = (item, work) => Object.entries(work).every(([key, value]) => item[key] === value);
const hasWork = (item) => (isSubject(item)
  ? item.checked || item.choices !== ""
  : isOverridden(item) || item.edit !== "" || item.note !== "");

const worked = new Set(subjects.flatMap((subject) => [subject, ...subject.sentences].filter(hasWork)));
const snapshot = () => new Map([...worked].map((item) => [item, workOn(item)]));
const undoable = []; // for each step, how its items stood before it
let saved = snapshot(); // what a file is known to hold
const isUnsaved = () => worked.size !== saved.size || [...saved].some(([item, work]) => !stands(item, work));

function assign(changes) {
  for (const [item, work] of changes) {
    Object.assign(item, work);
    if (hasWork(item)) worked.add(item);
    else worked.delete(item);
  }
  for (const subject of subjectsOf(changes.map(([item]) => item))) {
    reword(Object.assign(subject, { flags: null, cast: null }));
  }
}

// Summaries

// The kept sentences and the strings between them, as text/joining.py joins them. Only that
// splits the summary again, and breaks the line where two sentences would read as one.
function summaryOf(subject, column) {
  const own = subject.sentences.filter((sentence) => sentence.column === column);
  const mark = data.marker;
  const pieces = [];
  let previous = null;
  own.forEach((sentence, at) => {
    const whole = piecesOf(sentence);
    if (sentence.continues || !whole.some(isKept)) return;
    if (previous) pieces.push(gapBetween(previous, sentence));
    else if (mark && at) pieces.push(`${mark} `);
    pieces.push(...withCutsMarked(whole));
    const next = own[at + whole.length];
    if (mark && next && !piecesOf(next).some(isKept)) pieces.push(` ${mark}`);
    previous = whole.at(-1);
  });
  return pieces;
}

// A row and those that continue its sentence, where a criterion cut only a remark.
function piecesOf(first) {
  const whole = [first];
  const { sentences } = first.subject;
  while (sentences[first.at + whole.length]?.continues) whole.push(sentences[first.at + whole.length]);
  return whole;
}

// One sentence, with a mark for each run of cut pieces: see `Sentences.rejoined`.
function withCutsMarked(whole) {
  const asQuoted = (piece) => (isEdited(piece) ? [piece, " [edited]"] : [piece]);
  if (isEdited(whole[0]) && !whole.slice(1).some(isKept)) return asQuoted(whole[0]);
  return whole.flatMap((piece, at) => {
    const gap = whole[at - 1]?.gap ?? "";
    if (piece.kept) return [gap, ...asQuoted(piece)];
    const [, bullet, stop] = piece.scrubbed.match(/^([^\p{L}\p{N}_[]*).*?([^\p{L}\p{N}_\]]*)$/su);
    const before = at ? gap + (/^[,;]/.test(bullet) ? " " : "") : bullet;
    const run = whole.slice(at).filter((_, n, rest) => !rest.slice(0, n + 1).some(isKept));
    const mark = { cut: run.map(({ original }) => original).join(" ") };
    return [...(at && !whole[at - 1].kept ? NONE : [before, mark]), at === whole.length - 1 ? stop : ""];
  });
}

function gapBetween(left, right) {
  if (right.at === left.at + 1) return left.gap;
  const gaps = left.subject.sentences.slice(left.at, right.at).map(({ gap }) => gap).join("/");
  const lines = gaps.replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, "\n");
  if (lines.includes("\n")) return /\n\s*\n/.test(lines) ? "\n\n" : "\n";
  return gaps.includes("|") ? " | " : " ";
}
