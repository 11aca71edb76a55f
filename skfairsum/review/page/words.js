// Finding words in a text. Spans are [start, end] in UTF-16 units.

// A character that goes on with a word. Thai, Japanese and Chinese put no spaces between theirs.
const LETTER = "(?:(?![\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff])[\\p{L}\\p{N}\\u0300-\\u036f])";
const INSIDE_A_WORD = `(?<=${LETTER})${LETTER}`;
const UNACCENTED = { ß: "ss", ø: "o", æ: "ae", œ: "oe", ł: "l", đ: "d", ı: "i", ς: "σ" };

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? NONE;
const unaccented = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036fßøæœłđıς]/g, (letter) => UNACCENTED[letter] ?? "");
const searchable = (text) => unaccented(text).replace(/['’`´-]/g, "");
const oneLine = (text) => text.normalize().trim().replace(/\s+/g, " ");
const escaped = (words) => words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const spansOf = (pattern, text) => Array.from(text.matchAll(pattern), (match) => [match.index, match.index + match[0].length]);

// Where some words stand whole, as in review/wording.py.
function usesOf(words, text, flags = "") {
  const pattern = [oneLine(words), oneLine(words).normalize("NFD")].map(escaped).join("|")
    .replaceAll(" ", "\\s+").replace(/['’]/g, "['’]");
  return spansOf(new RegExp(`(?!${INSIDE_A_WORD})(?:${pattern})(?!${INSIDE_A_WORD})`, `gu${flags}`), text);
}

// Spaces, and the quotes and dashes that autocorrect replaces, make no new wording: see cells.py.
function isReworded(typed, written) {
  const [left, right] = [typed, written].map((text) => oneLine(text)
    .replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, "-"));
  return left !== right;
}

// Where the search's terms stand, although case, accents and apostrophes differ.
function hitsIn(text, terms) {
  if (!terms.length) return NONE;
  const starts = [];
  let [plain, at] = ["", 0];
  for (const letter of text) {
    plain += searchable(letter);
    while (starts.length < plain.length) starts.push(at);
    at += letter.length;
  }
  return terms.flatMap((term) => spansOf(escaped(term), plain))
    .map((span) => span.map((edge) => starts[edge] ?? text.length));
}

// The whole words that a selection touches, less any marks and spaces at its ends.
function wholeWords(text, [start, end]) {
  const touched = spansOf(new RegExp(`${LETTER}+|\\p{L}`, "gu"), text).filter(([a, b]) => a < end && start < b);
  return start < end && touched.length ? oneLine(text.slice(touched[0][0], touched.at(-1)[1])) : "";
}
