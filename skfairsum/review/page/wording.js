// A sentence's wording under its subject's choices and its own edit. review/wording.py does the same.

const [SUBJECT, NO_NAME, MASK] = ["subject", "no name", "mask"];
const GENDERED = new Set(data.gendered);
const TITLES = new Set(data.titles);
const PREGNANCY = new RegExp(data.pregnancy, "gi");
const NAMES = new Map(data.names.map(([part, isWord]) => [searchable(part), isWord])); // of all subjects
const MASKS = data.masks.flatMap(([source, flags, label]) => {
  try {
    return [[new RegExp(source, flags), label]];
  } catch {
    return NONE; // only Python reads this pattern, so only the copy will show its masks
  }
});

// A subject's choices are the lines of a cell, such as "mask: Mercy Clinic".
const choicesIn = (cell) => new Map(Array.from(cell.matchAll(/^(.+?): (.+)$/gm), ([, choice, words]) => [words, choice]));
const cellOf = (choices) => [...choices].map(([words, choice]) => `${choice}: ${words}`).join("\n");

// `draft` has a text and its rewrites. `standIn` gives the words for a span, or null to leave it.
function replaceIn(draft, spans, standIn) {
  for (const [start, end, ...rest] of spans.toReversed()) {
    const [before, old] = [draft.text.slice(0, start), draft.text.slice(start, end)];
    const words = standIn(old, !draft.continues && !wordsOf(before).length, ...rest);
    if (words === null) continue;
    const moved = (at) => at + words.length - old.length;
    const was = draft.rewrites.find(([a, b]) => a === start && b === end)?.[2] ?? old;
    draft.text = before + words + draft.text.slice(end);
    draft.rewrites = [
      ...draft.rewrites.filter(([, b]) => b <= start),
      ...(words === was ? NONE : [[start, moved(end), was]]),
      ...draft.rewrites.filter(([a]) => a >= end).map(([a, b, ...more]) => [moved(a), moved(b), ...more]),
    ];
  }
}

function standInFor(choice, opensSentence) {
  if (choice !== SUBJECT) return `[${choice === MASK ? "masked" : choice}]`;
  return opensSentence ? data.role[0].toUpperCase() + data.role.slice(1) : data.role;
}

function applyToMentions(draft, choices) {
  replaceIn(draft, draft.rewrites, (old, opens, was, { name, kind } = {}) => {
    if (!choices.has(name)) return null;
    if (choices.get(name) === NO_NAME && kind !== "pronoun") return was;
    const words = choices.get(name) === NO_NAME ? name : standInFor(choices.get(name), opens);
    return words + (old.match(/['’]s$/)?.[0] ?? "");
  });
}

// A mask covers every use of its words. Other choices leave it to the scrubber, where that knew
// the name, to tell "Long" the person from "Long" the word.
function applyToUses(draft, choices, rewrittenNames) {
  for (const [words, choice] of [...choices].sort(([a], [b]) => b.length - a.length)) {
    if (choice === NO_NAME || (choice !== MASK && rewrittenNames.includes(words))) continue;
    replaceIn(draft, usesOf(words, draft.text, choice === MASK ? "i" : ""), (_, opens) => standInFor(choice, opens));
  }
}

// The criteria's masks hold in an edit. A mask that is there already stays as it is.
function applyMasks(draft, { scrubbed }) {
  const labels = [...MASKS.map(([, label]) => label), ...(scrubbed.match(/\[.*?\]/g) ?? NONE)];
  for (const [pattern, label] of MASKS) {
    const masks = labels.flatMap((mask) => usesOf(mask, draft.text));
    const isBare = ([start, end]) => start < end && !masks.some(([a, b]) => a <= start && end <= b);
    replaceIn(draft, spansOf(pattern, draft.text).filter(isBare), () => label);
  }
}

// Where a text has any subject's name. One that is a word too needs a capital, and at the start
// of a sentence it counts only if `isName` says so.
function subjectsNamedIn(text, isName) {
  const found = spansOf(/[\p{L}\p{M}]+(?:['’]\p{L}{3,})?/gu, text).filter(([start, end]) => {
    const [before, word] = [text.slice(0, start), text.slice(start, end)];
    const isWord = NAMES.get(searchable(word));
    if (!isWord) return isWord === false;
    const isInside = /[\p{L},] $/u.test(before) || TITLES.has(wordsOf(before).at(-1));
    return /^\p{Lu}/u.test(word) && (isInside || isName(word));
  });
  return found.reduce((runs, [start, end]) => (runs.length && /^[ -]$/.test(text.slice(runs.at(-1)[1], start))
    ? runs.with(-1, [runs.at(-1)[0], end])
    : [...runs, [start, end]]), []);
}

const isNameTypedInto = ({ subject, scrubbed }) => (word) =>
  usesOf(word, subject.name, "i").length && !usesOf(word, scrubbed).length;

// Each rewrite that names someone or something, with its sentence.
function mentionsIn({ sentences }) {
  return sentences.filter(({ scrubbings }) => scrubbings.some((rewrite) => rewrite[3])).flatMap((sentence) =>
    sentence.scrubbings.flatMap(([start, end, was, mention]) =>
      (mention ? { ...mention, sentence, was, became: sentence.scrubbed.slice(start, end) } : NONE)));
}

// Sets a sentence's `modelWording` (before its edit) and `wording`, with its `rewrites` and `cuesLeft`.
function rewordSentence(sentence, choices, names) {
  const draft = { text: sentence.scrubbed, rewrites: sentence.scrubbings, continues: sentence.continues };
  const finish = (isName) => {
    applyToUses(draft, choices, names);
    if (draft.text !== sentence.scrubbed) replaceIn(draft, subjectsNamedIn(draft.text, isName), () => "[name]");
    return draft.text;
  };
  applyToMentions(draft, choices);
  sentence.modelWording = finish(() => sentence.opensWithName);
  if (sentence.edit) {
    Object.assign(draft, { text: sentence.edit, rewrites: NONE });
    applyMasks(draft, sentence);
    finish(isNameTypedInto(sentence));
  }
  Object.assign(sentence, { wording: draft.text, rewrites: draft.rewrites });
  sentence.cuesLeft = draft.text === sentence.scrubbed ? sentence.cues : cuesIn(sentence, names, choices);
}

function reword(subject) {
  const [choices, names] = [choicesIn(subject.choices), distinct(mentionsIn(subject).map(({ name }) => name))];
  for (const sentence of subject.sentences) rewordSentence(sentence, choices, names);
}

// The scrubber's cues that a sentence still has, and those that were put in: see review/wording.py.
function cuesIn({ cues, wording, scrubbed }, names, choices) {
  const present = new Set(wordsOf(wording));
  const mostlyRemain = ([words]) => 2 * wordsOf(words).filter((word) => present.has(word)).length > wordsOf(words).length;
  const isPutIn = ([words, kind]) => {
    const [before, after] = [scrubbed, wording].map((text) => usesOf(words, text, kind === "name" ? "" : "i"));
    return after.length > before.length;
  };
  return [...cues.filter(mostlyRemain), ...[
    ...names.filter((name) => wording.includes(name) && choices.get(name) !== NO_NAME).map((name) => [name, "name"]),
    ...[...present].filter((word) => GENDERED.has(word)).map((word) => [word, "gendered word"]),
    ...(wording.match(PREGNANCY) ?? NONE).map((words) => [words, "pregnancy"]),
  ].filter(isPutIn)];
}

subjectsOf(worked).forEach(reword);
