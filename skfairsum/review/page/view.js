// Draws one subject at a time, and answers clicks and keys. Text goes in only as textContent.

const PAGE_SIZE = 100;

const byId = (id) => document.getElementById(id);
const say = (message) => (byId("message").textContent = message);

let listed = []; // the subjects that the search and the filter leave
let position = 0; // of the shown one among them
let cursor = 0; // the sentence that has the keys
let sentenceRows = [];

function fromTemplate(name) {
  return byId(`${name}-template`).content.firstElementChild.cloneNode(true);
}

function write(element, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    const target = element.querySelector(selector);
    if (target.textContent !== text) target.textContent = text; // or an alert is read out again
  }
  return element;
}

// The list

const searchable = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
const searchTerms = () => searchable(byId("search").value).split(/\s+/).filter(Boolean);

function listSubjects() {
  const terms = searchTerms();
  const holdsTerms = (text) => terms.every((term) => text.includes(term));
  const textOf = (subject) => (subject.searchText ??= searchable(
    [subject.name, ...subject.sentences.map((s) => `${s.original} ${s.criterion}`)].join(" ")));
  const passes = {
    all: () => true,
    flagged: ({ flags }) => flags.length,
    edited: ({ subject }) => subject.sentences.some(isEdited),
  }[byId("filter").value];
  listed = byUrgency.filter(passes).map(({ subject }) => subject);
  if (terms.length) {
    const rank = ({ name }) => holdsTerms(searchable(name)) + (searchable(name) === terms.join(" "));
    listed = listed.filter((subject) => holdsTerms(textOf(subject)));
    listed.sort((a, b) => rank(b) - rank(a));
  }
  const nFlagged = byUrgency.filter(({ flags }) => flags.length).length;
  byId("found").textContent = listed.length === subjects.length
    ? `${counted(subjects.length, "subject")}, ${digits.format(nFlagged)} to look at`
    : `${digits.format(listed.length)} of ${counted(subjects.length, "subject")}`;
  byId("subjects").replaceChildren();
  show(0);
}

function drawEntry(entry, subject) {
  const nChanges = subject.sentences.filter(isChanged).length;
  return write(entry, {
    ".name": subject.name,
    ".edits": nChanges ? `✎ ${nChanges}` : "",
    ".why": concernsOf(subject).flags.map(([flag]) => flag).join("\n"),
  });
}

function drawList() {
  const list = byId("subjects");
  const first = position - (position % PAGE_SIZE);
  if (!list.children.length || list.start !== first + 1) {
    list.start = first + 1;
    list.replaceChildren(...listed.slice(first, first + PAGE_SIZE).map((subject, at) => {
      const entry = drawEntry(fromTemplate("subject"), subject);
      entry.onclick = () => showAndFocus(first + at);
      return entry;
    }));
  }
  list.querySelectorAll("button").forEach((button, at) => {
    const isShown = first + at === position;
    button.setAttribute("aria-current", isShown);
    button.tabIndex = isShown ? 0 : -1;
    if (isShown) button.scrollIntoView({ block: "nearest" });
  });
  byId("earlier").disabled = first === 0;
  byId("later").disabled = first + PAGE_SIZE >= listed.length;
}

// The subject

function partName(sentence, number) {
  const place = `row ${sentence.sourceRow}`;
  const column = data.columns.length > 1 ? `, ${data.columns[sentence.column]}` : "";
  return `Part ${number} · ${place}${column}`;
}

function show(at) {
  position = Math.max(0, Math.min(at, listed.length - 1));
  const subject = listed[position];
  byId("subject").hidden = !subject;
  byId("nobody").hidden = !!subject;
  drawList();
  const parts = [];
  const terms = searchTerms();
  cursor = 0;
  sentenceRows = (subject?.sentences ?? []).map((sentence, at, all) => {
    if (sentence.part !== all[at - 1]?.part) {
      parts.push(write(fromTemplate("part"), { ".name": partName(sentence, parts.length + 1) }));
    }
    const row = parts.at(-1).appendChild(sentenceRow(sentence));
    row.classList.toggle("found", terms.some((t) => searchable(sentence.original).includes(t)));
    return row;
  });
  byId("parts").replaceChildren(...parts);
  sentenceRows[0]?.querySelector("button").setAttribute("tabindex", 0);
  if (subject) drawOutcome(subject);
  for (const pane of byId("subject").querySelectorAll("section")) pane.scrollTop = 0;
}

function showAndFocus(at) {
  show(at);
  moveCursor(0);
}

function sentenceRow(sentence) {
  const row = write(fromTemplate("sentence"), { ".words": sentence.original });
  const [button, note] = row.querySelectorAll("button, input");
  const change = (wish) => {
    edit(sentence, wish);
    drawSentence(row, sentence);
    drawOutcome(sentence.subject);
  };
  button.onclick = () => {
    moveCursor(sentence.at);
    change({ kept: !sentence.kept });
  };
  note.value = sentence.note;
  note.onfocus = () => (cursor = sentence.at);
  note.oninput = () => change({ note: note.value.trim() });
  note.onblur = () => drawSentence(row, sentence);
  return drawSentence(row, sentence);
}

function drawSentence(row, sentence) {
  const { kept, chosen, reason, criterion, note } = sentence;
  const modelSaid = data.reasons[reason][+chosen] + (criterion ? ` “${criterion}”` : "");
  const byHand = `${data.reasons.override[+kept]}. The model ${chosen ? "kept" : "cut"} it:`;
  const field = row.querySelector("input");
  field.hidden = !isEdited(sentence) && field !== document.activeElement;
  row.classList.toggle("kept", kept);
  row.classList.toggle("matched", criterion !== "");
  row.classList.toggle("changed", isChanged(sentence));
  row.querySelector("button").setAttribute("aria-pressed", kept);
  return write(row, {
    ".fate": kept ? "✓ Kept" : "✕ Cut",
    ".reason": isChanged(sentence) ? `${byHand} ${modelSaid}` : modelSaid,
    ".warning": warningFor(sentence),
    ".printed-note": note && `Note: ${note}`,
  });
}

function coverageOf(subject) {
  if (!subject.sentences.length) return "has no text";
  const [rows, parts] = [quoted(subject, "sourceRow"), quoted(subject, "part")];
  const share = ([some, all], noun) => `${some} of ${counted(all, noun)}`;
  const words = [subject.sentences.filter(isKept), subject.sentences].map(wordsIn);
  const shares = [
    rows[1] > 1 && share(rows, "review"),
    (rows[1] === 1 || rows[1] !== parts[1]) && share(parts, "part"),
    share(words, "word"),
  ];
  return `quotes ${shares.filter(Boolean).join(", ")}`;
}

function quote(piece) {
  if (typeof piece === "string") return piece;
  return Object.assign(fromTemplate("quote"), { id: `quote-${piece.at}`, textContent: piece.wording });
}

// Shows where the summary has the sentence under the cursor.
function pointAtQuote() {
  byId("summaries").querySelector(".current")?.classList.remove("current");
  const current = byId("parts").contains(document.activeElement) && byId(`quote-${cursor}`);
  if (!current) return;
  current.classList.add("current");
  const pane = byId("result");
  const offset = current.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (offset < 0 || offset + current.offsetHeight > pane.clientHeight) {
    pane.scrollTop += offset - pane.clientHeight / 3;
  }
}

function drawOutcome(subject) {
  byId("name").textContent = subject.name;
  byId("coverage").textContent = coverageOf(subject);
  byId("flags").replaceChildren(...concernsOf(subject).flags.map(([flag, { at }]) =>
    Object.assign(write(fromTemplate("flag"), { button: flag }), { onclick: () => moveCursor(at) })));
  byId("summaries").replaceChildren(...data.columns.map((name, column) => {
    const box = write(fromTemplate("summary"), { h4: data.columns.length > 1 ? name : "" });
    box.querySelector(".summary").append(...summaryOf(subject, column).map(quote));
    return box;
  }));
  pointAtQuote();
  for (const part of byId("parts").children) {
    part.querySelector(".unquoted").hidden = !!part.querySelector(".kept");
  }
  drawEntry(byId("subjects").children[position % PAGE_SIZE], subject);
  drawChanges();
}

function drawChanges() {
  const changes = counted([...edited].filter(isChanged).length, "change");
  byId("changes").textContent = unsaved.size ? `${changes}, not yet downloaded` : changes;
  byId("changes").classList.toggle("unsaved", unsaved.size > 0);
}

function moveCursor(at) {
  cursor = Math.max(0, Math.min(at, sentenceRows.length - 1));
  byId("parts").querySelector("button[tabindex='0']")?.setAttribute("tabindex", -1);
  const button = sentenceRows[cursor]?.querySelector("button");
  button?.setAttribute("tabindex", 0);
  button?.focus();
  pointAtQuote();
}

function step(by) {
  moveCursor(byId("parts").contains(document.activeElement) ? cursor + by : cursor);
}

function openNote() {
  const field = sentenceRows[cursor]?.querySelector("input");
  if (!field) return;
  field.hidden = false;
  field.focus();
}

// Files

function download() {
  const href = URL.createObjectURL(new Blob([overridesFile()], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "overrides.csv" }).click();
  unsaved.clear();
  drawChanges();
  say("To apply the changes, run the same skfairsum summarize again with --overrides and the "
    + "downloaded file.");
}

async function load(file) {
  try {
    const wishes = wishesIn(decoded(await file.arrayBuffer()));
    if (unsaved.size && !confirm("Replace the changes that you have not downloaded?")) return;
    replaceEdits(wishes);
  } catch (error) {
    say(`Nothing was loaded from ${file.name}. ${error.message}`);
    return;
  }
  listSubjects();
  drawChanges();
  say(`Loaded ${byId("changes").textContent} from ${file.name}.`);
}

// Controls

const KEYS = new Map(Object.entries({
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  j: () => step(1),
  k: () => step(-1),
  ArrowRight: () => showAndFocus(position + 1),
  ArrowLeft: () => showAndFocus(position - 1),
  n: openNote,
  "/": () => byId("search").select(),
  d: download,
  p: () => print(),
  "?": () => byId("help").showModal(),
}));
const KEYS_IN_FIELDS = new Map(["Enter", "Escape"].map((key) => [key, () => moveCursor(cursor)]));

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (byId("help").open || event.target.matches("select")) return;
  if (event.target.matches("#result") && ["ArrowUp", "ArrowDown"].includes(event.key)) return;
  const action = (event.target.matches("input") ? KEYS_IN_FIELDS : KEYS).get(event.key);
  if (!action) return;
  event.preventDefault();
  action();
};
window.onbeforeunload = (event) => {
  if (unsaved.size) event.preventDefault();
};
byId("search").oninput = byId("filter").onchange = listSubjects;
byId("earlier").onclick = () => show(position - (position % PAGE_SIZE) - PAGE_SIZE);
byId("later").onclick = () => show(position - (position % PAGE_SIZE) + PAGE_SIZE);
byId("download").onclick = download;
byId("load").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
byId("print").onclick = KEYS.get("p");
byId("show-help").onclick = KEYS.get("?");
byId("close-help").onclick = () => byId("help").close();

document.querySelector(".pager").hidden = subjects.length <= PAGE_SIZE;
listSubjects();
drawChanges();
