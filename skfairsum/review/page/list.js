// The list of subjects: the search, the filter, and which one is shown.

const PAGE_SIZE = 100;
const FILTERS = {
  all: () => true,
  flagged: isFlagged,
  unchecked: ({ checked }) => !checked,
  checked: ({ checked }) => checked,
  changed: ({ sentences, choices }) => choices || sentences.some(hasWork),
};

let terms = [];
let matching = byUrgency; // the subjects that the search leaves
let listed = []; // those of them that the filter leaves, and the shown one
let shown = null;

const holdsTerms = (text) => terms.every((term) => text.includes(term));
const passes = (subject) => FILTERS[byId("filter").value](subject);
const workText = (s) => (hasWork(s) ? ` ${s.wording} ${s.note}` : "");
const givenText = (s) => `${s.original} ${s.scrubbed === s.original ? "" : s.scrubbed} ${s.criterion} ${s.serious}`;
const glued = (text) => wordsOf(searchable(text)).join("");
const namesOf = ({ label, name }) => searchable(`${label} ${name} ${glued(label)} ${glued(name)}`);
const changesIn = (subject) =>
  subject.sentences.filter(isChanged).length + castOf(subject).filter(({ choice }) => choice).length;

function searchText(subject) {
  subject.givenText ??= searchable([namesOf(subject), ...subject.sentences.map(givenText)].join(" "));
  return subject.givenText + searchable(subject.sentences.map(workText).join(""));
}

// How well the search names a subject: not at all, in part, by whole words, or exactly.
function naming(subject) {
  const words = wordsOf(`${namesOf(subject)} ${subject.label} ${subject.name}`);
  return holdsTerms(namesOf(subject)) + terms.every((term) => words.includes(term))
    + [subject.label, subject.name].map(glued).includes(terms.join(""));
}

// The column of names seldom has the title by which a person is known.
function search() {
  const typed = byId("search").value.split(/[\s,.-]+/).map(searchable).filter(Boolean);
  terms = typed.every((term) => TITLES.has(term)) ? typed : typed.filter((term) => !TITLES.has(term));
  matching = !terms.length ? byUrgency : byUrgency
    .filter((subject) => holdsTerms(searchText(subject)))
    .map((subject) => [subject, naming(subject)])
    .sort((a, b) => b[1] - a[1])
    .map(([subject]) => subject);
  show(!terms.length && shown && passes(shown) ? shown : matching.find(passes));
  if (terms.length && shown && !naming(shown)) reveal(hitsOf(shown)[0], "center");
}

// The sentences that have most of the search's terms.
function hitsOf({ sentences }) {
  const counts = sentences.map((sentence) => searchable(givenText(sentence) + workText(sentence)))
    .map((text) => terms.filter((term) => text.includes(term)).length);
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  return sentences.filter((_, at) => counts[at] === most);
}

function nextHit() {
  if (!shown || !terms.length) return;
  const later = hitsOf(shown).find(({ at }) => at > (current?.at ?? -1));
  if (!later) show(listed[(listed.indexOf(shown) + 1) % listed.length]);
  reveal(later ?? hitsOf(shown)[0], "center");
}

function show(subject) {
  shown = subject ?? null;
  listed = matching.filter((other) => other === shown || passes(other));
  drawList();
  drawSubject();
  drawTotals();
}

// Shows a subject even if the search hides it.
function goTo(subject, sentence) {
  if (!matching.includes(subject)) {
    byId("search").value = "";
    search();
  }
  show(subject);
  reveal(sentence, "center");
}

const showAt = (position) => listed[position] && show(listed[position]);
const firstOnPage = () => Math.max(0, Math.floor(listed.indexOf(shown) / PAGE_SIZE)) * PAGE_SIZE;

function drawEntry(subject) {
  const entry = (subject.entry ??= Object.assign(fromTemplate("subject"), { onclick: () => choose(subject) }));
  const nChanges = changesIn(subject);
  Object.assign(entry.firstElementChild, { ariaCurrent: subject === shown, tabIndex: subject === shown ? 0 : -1 });
  entry.classList.toggle("checked", subject.checked);
  entry.querySelector(".why").replaceChildren(...flagsOf(subject).map(({ text, isGrave }) =>
    create("span", { className: isGrave ? "grave" : "", textContent: text })));
  return write(entry, {
    ".name": subject.label,
    ".edits": [nChanges && `✎ ${nChanges}`, subject.checked && "✓ Checked"].filter(Boolean).join(" "),
  });
}

function drawList() {
  const first = firstOnPage();
  byId("subjects").replaceChildren(...listed.slice(first, first + PAGE_SIZE).map(drawEntry));
  if (shown) scrollWithin(byId("subjects"), shown.entry);
  byId("pager").hidden = listed.length <= PAGE_SIZE;
  byId("earlier").disabled = first === 0;
  byId("later").disabled = first + PAGE_SIZE >= listed.length;
}

function choose(subject) {
  show(subject);
  focusText();
  byId("subject").scrollIntoView({ block: "start" });
  if (terms.length && !naming(subject)) reveal(hitsOf(subject)[0], "center");
}

function drawTotals() {
  const all = counted(subjects.length, "subject");
  const nListed = matching.filter(passes).length;
  const touched = subjectsOf(worked);
  const nChecked = touched.filter(({ checked }) => checked).length;
  const changes = counted(touched.reduce((sum, subject) => sum + changesIn(subject), 0), "change");
  write(document, {
    "#found": nListed === subjects.length
      ? `${all}, ${digits.format(subjects.filter(isFlagged).length)} to look at`
      : `${digits.format(nListed)} of ${all}`,
    "#progress": `${digits.format(nChecked)} of ${digits.format(subjects.length)} checked`,
    "#changes": changes,
  });
  Object.assign(byId("bar"), { max: subjects.length || 1, value: nChecked });
  byId("unsaved").hidden = !isUnsaved();
  byId("undo").disabled = !undoable.length;
}
