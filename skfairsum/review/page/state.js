// The subjects, their summaries, and what a person should look at.

const TONE_TOLERANCE = 0.5; // in standard deviations of the decision
const FEW_WORDS = 20;
const SMALL_SHARE = 0.1;

const data = JSON.parse(document.getElementById("data").textContent);
const subjects = data.subjects.map(({ row, id, sentences }) => {
  const subject = { row, id };
  subject.sentences = sentences.map((fields, at) => {
    const [wording, original, gap, start, end, part, sourceRow, column,
      chosen, kept, reason, criterion, note, giveaway, words, tone] = fields;
    return {
      subject, at, wording, original: original || wording, gap, start, end, part, sourceRow, column,
      chosen: !!chosen, kept: !!kept, reason, criterion, note, giveaway, words, tone,
    };
  });
  const first = subject.sentences[0];
  subject.name = id || (first ? `Row ${first.sourceRow}` : `Row ${row} of the copy`);
  return subject;
});

const isChanged = (sentence) => sentence.kept !== sentence.chosen;
const isEdited = (sentence) => isChanged(sentence) || sentence.note !== "";
const isKept = (sentence) => sentence.kept;
const wordsIn = (sentences) => sentences.reduce((sum, sentence) => sum + sentence.words, 0);
const digits = new Intl.NumberFormat("en");
const counted = (n, noun) => `${digits.format(n)} ${noun}${n === 1 ? "" : "s"}`;

const edited = new Set(subjects.flatMap((subject) => subject.sentences.filter(isEdited)));
const unsaved = new Map(); // from a sentence to how it stood at the last download

function edit(sentence, { kept = sentence.kept, note = sentence.note }) {
  const saved = unsaved.get(sentence) ?? { kept: sentence.kept, note: sentence.note };
  Object.assign(sentence, { kept, note });
  if (kept === saved.kept && note === saved.note) unsaved.delete(sentence);
  else unsaved.set(sentence, saved);
  if (isEdited(sentence)) edited.add(sentence);
  else edited.delete(sentence);
}

// The kept sentences and the strings between them, as text/joining.py joins them. Only that
// splits the summary again, and breaks the line where two sentences would read as one.
function summaryOf(subject, column) {
  const own = subject.sentences.filter((sentence) => sentence.column === column);
  const mark = data.marker;
  const pieces = [];
  let previous = null;
  own.forEach((sentence, at) => {
    if (!sentence.kept) return;
    if (previous) pieces.push(gapBetween(previous, sentence));
    else if (mark && at) pieces.push(`${mark} `);
    pieces.push(sentence);
    if (mark && own[at + 1]?.kept === false) pieces.push(` ${mark}`);
    previous = sentence;
  });
  return pieces;
}

function gapBetween(left, right) {
  if (right.at === left.at + 1) return left.gap;
  const gaps = left.subject.sentences.slice(left.at, right.at).map(({ gap }) => gap).join("/");
  const lines = gaps.replace(/\r\n?|[\v\f\x85\u2028\u2029]/g, "\n");
  if (lines.includes("\n")) return /\n\s*\n/.test(lines) ? "\n\n" : "\n";
  return gaps.includes("|") ? " | " : " ";
}

function quoted(subject, unit) {
  const count = (sentences) => new Set(sentences.map((sentence) => sentence[unit])).size;
  return [count(subject.sentences.filter(isKept)), count(subject.sentences)];
}

function toneError(subject) {
  const all = subject.sentences.filter(({ tone, words }) => tone.length && words);
  const kept = all.filter(isKept);
  if (!kept.length) return 0;
  const mean = (sentences, axis) =>
    sentences.reduce((sum, { tone, words }) => sum + tone[axis] * words, 0) / wordsIn(sentences);
  return Math.max(...kept[0].tone.map((_, axis) => Math.abs(mean(kept, axis) - mean(all, axis))));
}

function warningFor(sentence) {
  if (!sentence.kept || sentence.chosen) return "";
  if (sentence.giveaway) return "This sentence gives the group away, and it is now in the summary.";
  if (sentence.reason === "always_drop") return "Your own criteria say that this sentence must go.";
  if (["score", "group"].includes(sentence.reason)) return "This sentence may hint at the group.";
  return "";
}

// The flags, each with the sentence to start at, and numbers by which the most urgent sort first.
function concernsOf(subject) {
  const { sentences } = subject;
  const matched = sentences.filter(({ criterion }) => criterion);
  const criteria = [...new Set(matched.map(({ criterion }) => criterion))];
  const quotedParts = new Set(sentences.filter(isKept).map(({ part }) => part));
  const [nQuoted, nParts] = quoted(subject, "part");
  const [left, all] = [wordsIn(sentences.filter(isKept)), wordsIn(sentences)];
  const isLittle = left < Math.max(SMALL_SHARE * all, Math.min(FEW_WORDS, all / 2));
  const flags = [
    [`Criterion matched: ${criteria.join(", ")}`, matched[0]],
    [`${counted(nParts - nQuoted, "part")} unquoted`, sentences.find((s) => !quotedParts.has(s.part))],
    ["Tone is off", toneError(subject) > TONE_TOLERANCE && sentences[0]],
    ["Little is left", isLittle && sentences[0]],
    ["Giveaway put back", sentences.find((s) => s.giveaway && s.kept && !s.chosen)],
  ].filter(([, sentence]) => sentence);
  const hasForcedSentence = sentences.some(({ reason }) => reason === "always_keep");
  const unquotedShare = nParts && 1 - nQuoted / nParts;
  return { flags, urgency: [hasForcedSentence, matched.length > 0, flags.length, unquotedShare] };
}

// The order is fixed when the page opens, so that the list does not move under a click.
const byUrgency = subjects
  .map((subject) => ({ subject, ...concernsOf(subject) }))
  .sort((a, b) => a.urgency.map((value, at) => b.urgency[at] - value).find(Boolean) ?? 0);
