// What a person should look at: a subject's flags, and a sentence's warnings.

const TONE_TOLERANCE = 0.5; // in standard deviations of the decision
const SMALL_SHARE = 0.1; // of the words

const isPutBack = (sentence) => sentence.kept && !sentence.chosen;
const countOf = (sentences, unitOf) => new Set(sentences.map(unitOf)).size;
const lossOf = (sentence) => (sentence.kept ? isEdited(sentence) && "edited" : "cut");
const isTelling = ([, kind]) => kind !== DOUBTFUL; // a doubtful name is in the cast, and seldom a fault
const quotedCue = ([words, kind]) => (kind === "other language" ? kind : `“${words}” (${kind})`);

// A guess at who is meant, beyond a slip in the subject's own name. Or someone else who may be the
// subject, since they are named often or by a title and initials; without the subject's name,
// everyone has a number.
function isInDoubt({ names, choice, entity, kind, isGuess, uses }, subject) {
  if (choice || !uses.some(({ sentence }) => sentence.kept)) return false;
  const words = wordsOf(searchable(names.join(" "))).filter((word) => !TITLES.has(word));
  const isSlip = (word) => wordsOf(searchable(subject.name)).includes(word.slice(0, -1));
  if (entity === SUBJECT) return isGuess && !words.every(isSlip);
  return isGuess || (kind === "person" && subject.name !== "" && (uses.length > 1 || words.every(({ length }) => length === 1)));
}

// Each gives a sentence's warning with its flag, or nothing. The gravest come first.
const SENTENCE_CONCERNS = [
  (s) => s.reason === "always_keep" && lossOf(s) && {
    flag: `Must-stay sentence ${lossOf(s)}`,
    warning: `The criterion “${s.criterion}” says that this sentence must stay, and it is now ${lossOf(s)}.`,
    isGrave: true,
  },
  (s) => s.serious && s.reason !== "always_keep" && lossOf(s) && {
    flag: `Serious remark ${lossOf(s)}: ${s.serious}`,
    warning: `This may be a serious remark (${s.serious}). Those who decide will not see it as it was written.`,
    isGrave: true,
  },
  (s) => s.kept && s.edit && subjectsNamedIn(s.edit, isNameTypedInto(s)).length && {
    flag: "Name in an edit",
    warning: "This edit holds a subject's name. The copy has “[name]” in its place.",
    isGrave: true,
  },
  (s) => s.kept && s.cuesLeft.some(isTelling) && {
    flag: `Still in the summary: ${distinct(s.cuesLeft.filter(isTelling).map(([, kind]) => kind)).join(", ")}`,
    warning: `Still in the summary: ${distinct(s.cuesLeft.filter(isTelling).map(quotedCue)).join(", ")}.`,
  },
  (s) => isPutBack(s) && s.giveaway && {
    flag: "Giveaway put back",
    warning: "This sentence may give the group away, and it is now in the summary.",
  },
  (s) => isPutBack(s) && s.reason === "always_drop" && {
    flag: "Must-go sentence put back",
    warning: `The criterion “${s.criterion}” says that this sentence must go.`,
  },
  (s) => isPutBack(s) && !s.giveaway && ["score", "group"].includes(s.reason) && {
    warning: "This sentence may hint at the group.",
  },
];

const concernsAbout = (sentence) => SENTENCE_CONCERNS.map((concern) => concern(sentence)).filter(Boolean);

function toneError(sentences) {
  const all = sentences.filter(({ tone, words }) => tone.length && words);
  const kept = all.filter(isKept);
  if (!kept.length) return 0;
  const mean = (some, axis) =>
    some.reduce((sum, { tone, words }) => sum + tone[axis] * words, 0) / wordsIn(some);
  return Math.max(...kept[0].tone.map((_, axis) => Math.abs(mean(kept, axis) - mean(all, axis))));
}

// Each flag has its text, the sentences that raise it, and a rank: the lower, the graver.
function findFlags(subject) {
  const { sentences } = subject;
  const kept = sentences.filter(isKept);
  const flags = new Map();
  const raise = (text, causes, rank, isGrave = false) =>
    flags.set(text, { text, rank, isGrave, causes: [...(flags.get(text)?.causes ?? NONE), ...causes] });
  SENTENCE_CONCERNS.forEach((concern, rank) => sentences.forEach((sentence) => {
    const { flag, isGrave } = concern(sentence) || NONE;
    if (flag) raise(flag, [sentence], rank, isGrave);
  }));
  const last = SENTENCE_CONCERNS.length;
  const doubts = castOf(subject).filter((member) => isInDoubt(member, subject));
  if (doubts.length) raise("Check who is who", doubts.flatMap(({ uses }) => uses.map(({ sentence }) => sentence)), last);
  if (!kept.length) raise("Summary is empty", sentences, 2, true);
  else if (wordsIn(kept) < SMALL_SHARE * wordsIn(sentences)) raise("Little is left", kept, last + 1);
  else if (2 * countOf(kept, reviewOf) < countOf(sentences, reviewOf)) raise("Most reviews are unquoted", kept, last + 1);
  if (toneError(sentences) > TONE_TOLERANCE) raise("Tone is off", kept, last + 2);
  return [...flags.values()].sort((a, b) => a.rank - b.rank);
}

const flagsOf = (subject) => (subject.flags ??= findFlags(subject));
const isFlagged = (subject) => flagsOf(subject).length > 0;

// The order is fixed when the page opens, so that the list does not move under a click.
const byUrgency = subjects.toSorted((a, b) => {
  const [left, right] = [a, b].map((subject) => flagsOf(subject)[0] ?? { rank: 99, causes: NONE });
  return left.rank - right.rank || right.causes.length - left.causes.length;
});
