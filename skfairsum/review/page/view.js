// Draws the shown subject: its sentences, its flags and its summary.

let sentenceRows = [];
let current = null; // the sentence last clicked, found or moved to

const rowOf = (sentence) => sentenceRows[sentence.at];
const focusText = () => byId("original").focus({ preventScroll: true }); // so that keys scroll it
const scroller = (pane = byId("original")) => (pane.scrollHeight > pane.clientHeight ? pane : window);

function partHeading(sentence, previous, reviews) {
  const column = data.columns.length > 1 ? data.columns[sentence.column] : "";
  if (previous && reviewOf(previous) === reviewOf(sentence)) {
    return previous.column === sentence.column ? "" : column;
  }
  const row = sentence.sourceRow;
  const place = [shown.documents[row] ?? `row ${row}`, column].filter(Boolean).join(", ");
  const review = `Review ${reviews.indexOf(reviewOf(sentence)) + 1}`;
  return [review, place, shown.citations[row]].filter(Boolean).join(" · ");
}

function drawSubject() {
  byId("subject").hidden = !shown;
  byId("nobody").hidden = !!shown;
  current = null;
  const sentences = shown?.sentences ?? [];
  const reviews = distinct(sentences.map(reviewOf));
  const parts = [];
  sentenceRows = sentences.map((sentence, at) => {
    const previous = sentences[at - 1];
    if (sentence.part !== previous?.part || reviewOf(sentence) !== reviewOf(previous)) {
      parts.push(write(fromTemplate("part"), { ".name": partHeading(sentence, previous, reviews) }));
    }
    return parts.at(-1).appendChild(Object.assign(fromTemplate("sentence"), { sentence }));
  });
  byId("parts").replaceChildren(...parts);
  if (!shown) return;
  write(document, { "#name": shown.label, "#running-name": shown.label, "#full-name": shown.name });
  // A name would sway whoever checks, so it shows only to one who searched for it.
  byId("full-name").hidden = !terms.length || shown.name === shown.label || !holdsTerms(namesOf({ label: "", name: shown.name }));
  redraw();
  for (const pane of [byId("original"), byId("result")]) pane.scrollTop = 0;
}

function marksFor(sentence, text) {
  const isOpen = ([words, kind]) => kind !== DOUBTFUL || !choicesIn(shown.choices).has(words);
  const cues = sentence.kept ? sentence.cuesLeft.filter(isOpen).flatMap(([words]) => usesOf(words, text, "i")) : NONE;
  return [...cues.map((span) => [...span, "cue"]), ...hitsIn(text, terms).map((span) => [...span, "hit"])];
}

function drawSentence(row) {
  const { sentence } = row;
  const { kept, note, original, wording } = sentence;
  const concerns = concernsAbout(sentence);
  const [fate, field, editor] = [".fate", ".note", ".editor"].map((name) => row.querySelector(name));
  if (field !== document.activeElement) {
    field.value = note;
    field.hidden = !note && !isOverridden(sentence);
  }
  if (!kept) editor.hidden = true;
  if (editor.firstElementChild !== document.activeElement) editor.firstElementChild.value = wording;
  row.querySelector(".edit").hidden = !kept;
  row.classList.toggle("kept", kept);
  row.classList.toggle("grave", concerns.some(({ isGrave }) => isGrave));
  row.classList.toggle("matched", sentence.criterion !== "");
  row.classList.toggle("plain", kept && sentence.reason === "rest");
  row.classList.toggle("changed", isChanged(sentence));
  fate.setAttribute("aria-pressed", kept);
  fate.setAttribute("aria-label", `Keep: ${original}`);
  writeMarked(row.querySelector(".words"), original, marksFor(sentence, original));
  const [reason, detail] = reasonFor(sentence);
  write(row, {
    ".fate": kept ? "✓ Kept" : "✕ Cut",
    ".reason": reason,
    ".detail": detail,
    ".edited": kept && isEdited(sentence) ? `Edited to: ${wording}` : "",
    ".warning": concerns.map(({ warning }) => warning).join("\n"),
    ".printed-note": note && `Note: ${note}`,
  });
}

function coverageOf({ sentences }) {
  if (!sentences.length) return "has no text";
  const kept = sentences.filter(isKept);
  const share = (count, noun) => `${digits.format(count(kept))} of ${counted(count(sentences), noun)}`;
  return `quotes ${share((some) => countOf(some, reviewOf), "review")}, ${share(wordsIn, "word")}`;
}

function quote(piece) {
  if (typeof piece === "string") return piece;
  if (piece.cut) return writeMarked(create("span"), "[…]", NONE, [[0, 3, piece.cut]]);
  const element = create("span", { className: "quote", id: `quote-${piece.at}`, sentence: piece });
  return writeMarked(element, piece.wording, marksFor(piece, piece.wording), piece.rewrites);
}

// Each call goes to another of the sentences.
function revealNext(sentences) {
  const ordered = sentences.toSorted((a, b) => a.at - b.at);
  reveal(ordered.find(({ at }) => at > (current?.at ?? -1)) ?? ordered[0], "center");
}

function flagButton({ text, causes, isGrave }) {
  const flag = write(fromTemplate("flag"), { button: text });
  return Object.assign(flag, { className: isGrave ? "grave" : "", onclick: () => revealNext(causes) });
}

// All that a change can touch. One sentence's fate is in the reasons of its neighbours.
function redraw() {
  sentenceRows.forEach(drawSentence);
  byId("coverage").textContent = coverageOf(shown);
  byId("checked").checked = shown.checked;
  byId("flags").replaceChildren(...flagsOf(shown).map(flagButton));
  drawCast();
  byId("summaries").replaceChildren(...data.columns.map((name, column) => {
    const box = write(fromTemplate("summary"), { h4: data.columns.length > 1 ? name : "" });
    box.querySelector(".summary").append(...summaryOf(shown, column).map(quote));
    return box;
  }));
  for (const part of byId("parts").children) {
    part.querySelector(".unquoted").hidden = !!part.querySelector(".kept");
  }
  drawEntry(shown);
  setCurrent(current);
}

// Only the current sentence's buttons are reached by Tab. The summary shows where it stands.
function setCurrent(sentence) {
  current = sentence ?? null;
  for (const element of document.querySelectorAll(".current")) element.classList.remove("current");
  for (const button of byId("parts").querySelectorAll(".line button")) {
    button.tabIndex = button.closest(".sentence").sentence.at === (current?.at ?? 0) ? 0 : -1;
  }
  if (!current) return;
  rowOf(current).classList.add("current");
  const quoted = byId(`quote-${current.at}`);
  quoted?.classList.add("current");
  if (quoted) scrollWithin(byId("result"), quoted);
}

function reveal(sentence, block = "nearest") {
  if (!sentence || !shown.sentences.length) return;
  setCurrent(sentence);
  // In a narrow window that would scroll the search out of sight while a person types.
  if (document.activeElement === byId("search")) scrollWithin(byId("original"), rowOf(sentence));
  else rowOf(sentence).scrollIntoView({ block });
}
