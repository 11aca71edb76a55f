// Finding words in a sentence, and masking them. Spans are [start, end] in UTF-16 units.

const MASK = "[masked]";
const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]/;
const UNACCENTED = { ß: "ss", ø: "o", æ: "ae", œ: "oe", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'" };

const isLetter = (unit = "") => /[\p{L}\p{M}\p{N}]/u.test(unit) && !UNSPACED.test(unit);
const splitsWord = (text, at) => isLetter(text[at - 1]) && isLetter(text[at]);
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? NONE;
const searchable = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036fßøæœłđıς’]/g, (letter) => UNACCENTED[letter] ?? "");

// Spaces, and the quotes and dashes that autocorrect replaces, make no new wording: see cells.py.
function isReworded(typed, written) {
  const [left, right] = [typed, written].map((text) => text.normalize().trim().replace(/\s+/g, " ")
    .replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, "-"));
  return left !== right;
}

const escaped = (words) => words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const spansOf = (words, text) => Array.from(text.matchAll(escaped(words)), ({ index }) => [index, index + words.length]);
const wholeSpansOf = (words, text) => spansOf(words, text).filter((span) => !span.some((at) => splitsWord(text, at)));

// Where the search's terms stand, although case and accents differ.
function hitsIn(text, terms) {
  if (!terms.length) return NONE;
  const starts = [];
  let [plain, at] = ["", 0];
  for (const letter of text) {
    plain += searchable(letter);
    while (starts.length < plain.length) starts.push(at);
    at += letter.length;
  }
  return terms.flatMap((term) => spansOf(term, plain))
    .map((span) => span.map((edge) => starts[edge] ?? text.length));
}

// A sentence's cues that a wording of it still has, with their spans there.
function cuesIn(sentence, wording = sentence.wording) {
  return sentence.cues.flatMap(([start, end, kind]) => {
    const words = sentence.modelWording.slice(start, end);
    if (wording === sentence.modelWording) return { kind, words, spans: [[start, end]] };
    const spans = wholeSpansOf(words, wording);
    const [own, present] = [wordsOf(words), new Set(wordsOf(wording))];
    const mostRemain = own.filter((word) => present.has(word)).length > own.length / 2;
    return spans.length || mostRemain ? { kind, words, spans } : NONE;
  });
}

// A selection, less the spaces at its ends, and widened to whole words.
function wholeWords(text, [start, end]) {
  while (start < end && /\s/.test(text[start])) start += 1;
  while (start < end && /\s/.test(text[end - 1])) end -= 1;
  if (start === end) return null;
  while (splitsWord(text, start)) start -= 1;
  while (splitsWord(text, end)) end += 1;
  return [start, end];
}

// The span in `wording` of some words of `original`, unless that is in doubt.
function spanInWording(original, [start, end], wording) {
  const words = original.slice(start, end);
  const [here, there] = [original, wording].map((text) => wholeSpansOf(words, text));
  return here.length === there.length && there[here.findIndex(([at]) => at === start)];
}

const masked = (text, [start, end]) => text.slice(0, start) + MASK + text.slice(end);
