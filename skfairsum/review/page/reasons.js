// Why a sentence is kept or cut, said of the summary as it now stands.

const EXCERPT = 48; // characters
const ABOUT_THE_GROUP = ["score", "balance", "group", "giveaway"];

const keptBeside = (sentence, unitOf) => sentence.subject.sentences
  .filter((other) => other.kept && other !== sentence && unitOf(other) === unitOf(sentence));

function excerpt(text) {
  const letters = [...text.replace(/\s+/g, " ")];
  if (letters.length <= EXCERPT + 8) return letters.join("");
  return `${letters.slice(0, EXCERPT).join("").replace(/[,;:]? \S{0,15}$/, "")}…`;
}

// Of some kept sentences, the one that best stands in for a cut one: from its own paragraph, with
// the most words in common, and then nearest in tone.
function nearest(sentence, others) {
  const own = new Set(wordsOf(sentence.scrubbed).filter(({ length }) => length > 4));
  const likeness = (other) => {
    const gaps = sentence.tone.map((value, axis) => value - (other.tone[axis] ?? Infinity));
    const shared = distinct(wordsOf(other.wording)).filter((word) => own.has(word)).length;
    return 100 * (other.part === sentence.part) + shared + 1 / (1 + Math.hypot(...gaps));
  };
  return others.reduce((best, other) => (likeness(other) > likeness(best) ? other : best));
}

function representation(sentence) {
  const others = keptBeside(sentence, reviewOf);
  if (!others.length) return "Nothing else from this review is quoted.";
  const more = others.length > 1 ? ` and ${others.length - 1} more` : "";
  return `This review is represented by “${excerpt(nearest(sentence, others).wording)}”${more}`;
}

function firstReason(sentence) {
  const { chosen, kept, reason, criterion, cues } = sentence;
  if (reason === "part" && kept) {
    if (!keptBeside(sentence, reviewOf).length) return "The only quote from this review";
    if (!keptBeside(sentence, partOf).length) return "The only quote from this paragraph";
  }
  const words = data.reasons[reason][+chosen];
  if (reason.startsWith("always_")) return `${words} “${criterion}”`;
  if (chosen || !ABOUT_THE_GROUP.includes(reason)) return words;
  // Only words that tell the group to any reader are named. Those that the model weighs most are
  // often as plain as "class", and would explain nothing.
  const telling = distinct(cues.filter(([, kind]) => ["gendered word", "pregnancy"].includes(kind)).map(quotedCue));
  return telling.length ? `${words}: ${telling.join(", ")}` : words;
}

// The reason, and the line below it.
function reasonFor(sentence) {
  const { kept, chosen, reason } = sentence;
  const first = firstReason(sentence);
  if (kept === chosen) return [first, kept || reason === "always_drop" ? "" : representation(sentence)];
  return [data.reasons.override[+kept], `At first: ${first}`];
}
