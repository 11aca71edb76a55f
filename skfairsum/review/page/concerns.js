// What a person should look at: a subject's flags, and a sentence's warnings.

const TONE_TOLERANCE = 0.5; // in standard deviations of the decision
const FEW_WORDS = 20;
const SMALL_SHARE = 0.1;

const isSeriousCut = (sentence) => sentence.serious && !sentence.kept;
const isMustStayCut = (sentence) => sentence.reason === "always_keep" && !sentence.kept;
const isPutBack = (sentence) => sentence.kept && !sentence.chosen;
const hasCues = (sentence) => sentence.kept && sentence.cues.length && cuesIn(sentence).length;

// Those of the sentences whose review or part has no quote.
function unquoted(sentences, unitOf) {
  const quoted = new Set(sentences.filter(isKept).map(unitOf));
  return sentences.filter((sentence) => !quoted.has(unitOf(sentence)));
}

const countOf = (sentences, unitOf) => new Set(sentences.map(unitOf)).size;

function toneError(sentences) {
  const all = sentences.filter(({ tone, words }) => tone.length && words);
  const kept = all.filter(isKept);
  if (!kept.length) return 0;
  const mean = (some, axis) =>
    some.reduce((sum, { tone, words }) => sum + tone[axis] * words, 0) / wordsIn(some);
  return Math.max(...kept[0].tone.map((_, axis) => Math.abs(mean(kept, axis) - mean(all, axis))));
}

// The flags, each with the sentences that raise it, and numbers by which the most urgent sort first.
function findConcerns({ sentences }) {
  const kept = sentences.filter(isKept);
  const serious = sentences.filter(isSeriousCut);
  const cued = kept.filter(hasCues);
  const matched = sentences.filter(({ criterion }) => criterion);
  const reviews = kept.length ? unquoted(sentences, reviewOf) : NONE;
  const silent = new Set(reviews.map(reviewOf));
  const parts = kept.length
    ? unquoted(sentences, partOf).filter((sentence) => !silent.has(reviewOf(sentence)))
    : NONE;
  const all = wordsIn(sentences);
  const isLittle = wordsIn(kept) < Math.max(SMALL_SHARE * all, Math.min(FEW_WORDS, all / 2));
  const named = (some, namesOf) => distinct(some.flatMap(namesOf)).join(", ");
  const flags = [
    [`Serious remark cut: ${named(serious, (s) => s.serious)}`, serious, "grave"],
    ["Must-stay sentence cut", sentences.filter(isMustStayCut), "grave"],
    [`Still in the summary: ${named(cued, (s) => cuesIn(s).map(({ kind }) => kind))}`, cued],
    ["Summary is empty", kept.length ? NONE : [sentences[0]], "grave"],
    ["Must-go sentence put back", kept.filter(({ reason }) => reason === "always_drop")],
    ["Giveaway put back", kept.filter((s) => s.giveaway && !s.chosen)],
    [`Criterion matched: ${named(matched, (s) => s.criterion)}`, matched],
    [`${counted(silent.size, "review")} unquoted`, reviews],
    [`${counted(countOf(parts, partOf), "paragraph")} unquoted`, parts],
    ["Tone is off", toneError(sentences) > TONE_TOLERANCE ? [sentences[0]] : NONE],
    ["Little is left", kept.length && isLittle ? [sentences[0]] : NONE],
  ].filter(([, causes]) => causes.length);
  const urgency = [
    serious.length,
    cued.length,
    !kept.length && sentences.length > 0,
    sentences.some(({ reason }) => reason === "always_keep"),
    matched.length > 0,
    flags.length,
    silent.size && silent.size / countOf(sentences, reviewOf),
  ];
  return { flags, urgency };
}

const concernsOf = (subject) => (subject.concerns ??= findConcerns(subject));
const isFlagged = (subject) => concernsOf(subject).flags.length > 0;

// The order is fixed when the page opens, so that the list moves neither under a click nor
// between one sitting and the next.
const byUrgency = [...subjects].sort((a, b) => {
  const [left, right] = [concernsOf(a).urgency, concernsOf(b).urgency];
  const at = left.findIndex((value, at) => value !== right[at]);
  return at < 0 ? 0 : right[at] - left[at];
});

function warningsFor(sentence) {
  const { reason, criterion, serious, giveaway } = sentence;
  const cue = ({ kind, words }) => (kind === "other language" ? kind : `“${words}” (${kind})`);
  const putBack = [
    giveaway && "This sentence may give the group away, and it is now in the summary.",
    reason === "always_drop" && `The criterion “${criterion}” says that this sentence must go.`,
    ["score", "group"].includes(reason) && "This sentence may hint at the group.",
  ].find(Boolean);
  return [
    isMustStayCut(sentence)
      && `The criterion “${criterion}” says that this sentence must stay, and it is now cut.`,
    isSeriousCut(sentence)
      && `This may be a serious remark (${serious}). Those who decide will not see it.`,
    isPutBack(sentence) && putBack,
    hasCues(sentence) && `Still in the summary: ${distinct(cuesIn(sentence).map(cue)).join(", ")}.`,
  ].filter(Boolean);
}
