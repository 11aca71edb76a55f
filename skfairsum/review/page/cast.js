// A subject's cast: the people, places and organizations in its text, and the choice made for each.

const DOUBTFUL = "doubtful name";
const isNumbered = (choice) => /^Person \d+$/.test(choice);

// A member has `names`, the ways in which it is written, and `uses`. A name that was only guessed
// to be the subject's is a member of its own, so that it can be told apart again.
function findCast(subject) {
  const { sentences } = subject;
  const choices = choicesIn(subject.choices);
  const mentions = mentionsIn(subject);
  const sure = new Set(mentions.filter(({ uncertain }) => !uncertain).map(({ name }) => name));
  const found = [...mentions, ...sentences.filter(({ cues }) => cues.length).flatMap((sentence) =>
    sentence.cues.flatMap(([name, kind]) => (kind === DOUBTFUL ? { name: oneLine(name), kind, sentence } : NONE)))];
  const selected = [...choices.keys()].filter((words) => !found.some(({ name }) => name === words)).flatMap((name) => {
    const uses = sentences.flatMap((sentence) => usesOf(name, sentence.scrubbed, "i").map(() => sentence));
    return (uses.length ? uses : [null]).map((sentence) => ({ name, kind: "words", sentence })); // or only an edit has them
  });
  const byName = Map.groupBy([...found, ...selected], ({ name }) => name);
  const members = Map.groupBy(byName.values(), ([{ name, entity }]) =>
    (entity && (entity !== SUBJECT || sure.has(name)) ? entity : `“${name}”`));
  return Array.from(members.values(), (spellings) => {
    const names = spellings.map(([{ name }]) => name);
    const { entity, kind } = spellings[0].find((use) => use.kind !== "pronoun") ?? spellings[0][0];
    const isGuess = Boolean(entity) && names.some((name) => !sure.has(name));
    const uses = spellings.flat().filter(({ sentence }) => sentence);
    return { names, entity, kind, isGuess, uses, choice: choices.get(names[0]) };
  }).sort((a, b) => (b.entity === SUBJECT) - (a.entity === SUBJECT));
}

const castOf = (subject) => (subject.cast ??= findCast(subject));

// Someone else keeps the number that they have, or gets the next that is free.
function numberFor(subject, names) {
  const cast = castOf(subject);
  const own = cast.find((member) => member.names.includes(names[0]));
  const numbers = cast.flatMap(({ choice, entity }) => [choice, entity]).filter(isNumbered).map((label) => +label.slice(7));
  return [own?.choice, own?.entity].find(isNumbered) ?? `Person ${Math.max(1, ...numbers) + 1}`;
}

// An edit has a member's stand-in as plain text. That follows a new choice, unless it stands for
// someone else in the sentence too.
function editsFollowing(member, choice) {
  const [before, after] = [member.choice, choice].map((each) => outcomeOf({ ...member, choice: each }) ?? member.names[0]);
  const uses = Map.groupBy(member.entity ? member.uses : NONE, ({ sentence }) => sentence);
  return [...uses].filter(([{ edit, modelWording }, own]) => edit && usesOf(before, modelWording, "i").length === own.length)
    .map(([sentence]) => {
      const draft = { text: sentence.edit, rewrites: NONE, continues: sentence.continues };
      replaceIn(draft, usesOf(before, draft.text, "i"), (_, opens) =>
        (after === data.role ? standInFor(SUBJECT, opens) : after));
      return [sentence, { edit: draft.text }];
    });
}

// The changes that make a choice for some names, or with no `choice` take it back.
function choosing(subject, names, choice) {
  const choices = choicesIn(subject.choices);
  const chosen = choice?.startsWith("Person") ? numberFor(subject, names) : choice;
  for (const name of names) {
    if (chosen) choices.set(name, chosen);
    else choices.delete(name);
  }
  const member = castOf(subject).find((one) => one.names.every((name) => names.includes(name)));
  return [[subject, { choices: cellOf(choices) }], ...(member ? editsFollowing(member, chosen) : NONE)];
}

// Of a member's names, only those that another subject's text has are chosen there.
function chooseEverywhere({ names, choice }) {
  const changes = subjects.flatMap((subject) => {
    const text = subject.sentences.map(({ original, edit }) => `${original}\n${edit}`).join("\n");
    const own = names.filter((name) => usesOf(name, text, choice === MASK ? "i" : "").length);
    return own.length && subject !== shown ? choosing(subject, own, choice) : NONE;
  });
  const nSubjects = changes.filter(([item]) => isSubject(item)).length;
  if (nSubjects) change(changes);
  drawList();
  say(nSubjects ? `The same was chosen in ${counted(nSubjects, "other subject")}.` : "No other subject has these words.");
}

// What stands in a member's place, unless that is its own name.
function outcomeOf({ choice, uses }) {
  if (choice) return choice === NO_NAME ? undefined : standInFor(choice);
  return uses[0]?.became?.replace(/['’]s$/, "").replace(/^Th/, "th");
}

function castRow(member, at) {
  const { names, uses, kind, choice } = member;
  const row = write(fromTemplate("member"), {
    ".names": (kind === "pronoun" ? distinct(uses.map(({ was }) => was.toLowerCase())) : names).join(", "),
    ".count": `${kind}, ${counted(uses.length, "time")}${choice ? ", chosen by hand" : ""}`,
    ".became": outcomeOf(member) ?? "left as it is",
  });
  row.classList.toggle("doubt", isInDoubt(member, shown));
  row.querySelector(".names").onclick = () => revealNext(uses.map(({ sentence }) => sentence));
  Object.assign(row.querySelector(".everywhere"), { hidden: !choice, onclick: () => chooseEverywhere(member) });
  for (const button of row.querySelectorAll("[value]")) {
    const isChosen = Boolean(choice?.startsWith(button.value));
    button.ariaPressed = isChosen;
    button.onclick = ({ detail: nClicks }) => {
      if (nClicks > 1) return; // a double click would take its own choice back
      change(choosing(shown, names, isChosen ? null : button.value), null, byId("cast"));
      byId("members").children[at]?.querySelector(`[value="${button.value}"]`).focus({ preventScroll: true });
    };
  }
  return row;
}

function drawCast() {
  byId("members").replaceChildren(...castOf(shown).map(castRow));
  byId("cast").hidden = !castOf(shown).length;
}
