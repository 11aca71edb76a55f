// Saving and loading, and what each click and key does.

// A page is never told whether a download was cancelled, so it asks.
function download() {
  const file = new Blob([overridesFile(current ?? shown)], { type: "text/csv" });
  const written = snapshot();
  create("a", { href: URL.createObjectURL(file), download: "overrides.csv" }).click();
  say("Did your browser save overrides.csv? Until you say so, the page counts your work as not saved.");
  byId("confirm-saved").hidden = false;
  byId("confirm-saved").onclick = () => {
    saved = written;
    drawTotals();
    say("To apply the changes, make the copy again with that file as its overrides (--overrides). It holds all your work so far.");
  };
}

async function load(file) {
  say(`Reading ${file.name}…`);
  const found = await workIn(file);
  const changes = distinct([...worked, ...found.work.keys()])
    .map((item) => [item, { ...noWorkOn(item), ...found.work.get(item) }])
    .filter(([item, work]) => !stands(item, work));
  if (changes.length && isUnsaved()
    && !confirm(`The page has work that is not saved. Replace it with what ${file.name} holds?`)) {
    throw new Error("Your work is as it was.");
  }
  if (changes.length) change(changes);
  saved = snapshot();
  if (found.place) goTo(found.place.subject, found.place);
  else show(shown ?? matching.find(passes));
  say(`Loaded ${byId("changes").textContent} from ${file.name}; ${byId("progress").textContent}.${remarksOn(found)}`);
}

// Sentences

const ROW_BUTTONS = {
  ".edit": openEditor,
  ".add-note": openNote,
  ".mask": maskInEditor,
  ".restore": (row) => closeWithEdit(row, ""),
  ".done": closeFields,
};

let clickOnWords = null; // the step that the last click made, if it was on a sentence's words
let endsSelection = false;

byId("parts").onclick = ({ target, detail: nClicks }) => {
  const row = target.closest(".sentence");
  if (!row) return;
  setCurrent(row.sentence);
  const [, action] = Object.entries(ROW_BUTTONS).find(([selector]) => target.closest(selector)) ?? [];
  if (action) return action(row);
  if (!target.closest(".line")) return;
  const isButton = target.closest(".fate");
  if (isButton || (nClicks < 2 && getSelection().isCollapsed && !endsSelection)) { // dragging selects words
    toggle(row.sentence);
    if (!isButton) clickOnWords = undoable.at(-1);
  }
  if (nClicks) row.focus({ preventScroll: true }); // no key then presses the button again
};
// A double click selects a word, so its second half takes back its first. A click that only ends
// a selection changes nothing either.
byId("parts").onmousedown = ({ detail: nClicks }) => {
  endsSelection = nClicks < 2 && !getSelection().isCollapsed;
  if (nClicks === 2 && clickOnWords && clickOnWords === undoable.at(-1)) assignAndDraw(undoable.pop().before);
  clickOnWords = null;
};
byId("parts").oninput = ({ target }) => {
  const row = target.closest(".sentence");
  if (target.matches("textarea")) takeEdit(row);
  else change([[row.sentence, { note: target.value.trim() }]], target);
};
byId("parts").addEventListener("focusin", ({ target }) => setCurrent(target.closest(".sentence").sentence));
byId("summaries").onclick = ({ target }) => {
  if (getSelection().isCollapsed) reveal(target.closest(".quote")?.sentence);
};
document.onselectionchange = offerMask;
document.addEventListener("scroll", offerMask, true);
byId("mask").onmousedown = (event) => event.preventDefault(); // which would end the selection
byId("mask").onclick = maskSelection;

// Keys. Only Enter, on a sentence's own button, keeps or cuts it.

const focusSentence = (sentence) => sentence && rowOf(sentence).querySelector(".fate").focus();

function actionFor({ key, target, shiftKey, repeat }) {
  const row = target.closest(".sentence");
  if (target.matches("#search")) {
    return { Enter: nextHit, Escape: () => focusSentence(current ?? shown?.sentences[0]) }[key];
  }
  if (key === "Escape" && target.closest(".editor")) return () => closeWithEdit(row, row.earlierEdit);
  if (target.matches(".note, textarea")) return ["Enter", "Escape"].includes(key) && (() => closeFields(row));
  if (target.matches("select")) return null;
  const turn = (by) => () => {
    showAt(listed.indexOf(shown) + by);
    if (target.matches(".fate")) focusSentence(shown.sentences[0]);
    else focusText();
  };
  return {
    ArrowRight: !shiftKey && turn(1),
    ArrowLeft: !shiftKey && turn(-1),
    ...(row ? { // where any character starts a note
      ArrowDown: () => focusSentence(shown.sentences[row.sentence.at + 1]),
      ArrowUp: () => focusSentence(shown.sentences[row.sentence.at - 1]),
      Escape: focusText,
    } : {
      "/": () => byId("search").select(),
      "?": () => byId("show-help").click(),
    }),
    ...(target.matches(".fate") && {
      Enter: () => repeat || toggle(row.sentence),
      " ": () => scroller().scrollBy(0, (shiftKey ? -0.7 : 0.7) * innerHeight),
    }),
  }[key];
}

document.onkeydown = (event) => {
  if (event.isComposing || byId("help").open) return;
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  const commands = { s: download, z: !isTyping && !event.shiftKey && undo };
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey) return;
  const action = isCommand ? commands[event.key] : actionFor(event);
  const row = event.target.closest(".sentence");
  if (action) {
    event.preventDefault();
    action();
  } else if (row && !isTyping && !isCommand && /^\S$/u.test(event.key)) {
    openNote(row); // and the letter lands in it
  }
};
// Firefox presses a button when Space comes up, whatever became of its going down.
document.onkeyup = (event) => {
  if (event.key === " " && event.target.matches(".fate")) event.preventDefault();
};

// The rest

window.onbeforeunload = (event) => {
  if (isUnsaved()) event.preventDefault();
};
byId("search").oninput = search;
byId("filter").onchange = () => show(matching.find(passes));
byId("earlier").onclick = () => showAt(firstOnPage() - PAGE_SIZE);
byId("later").onclick = () => showAt(firstOnPage() + PAGE_SIZE);
byId("checked").onclick = ({ target, detail: nClicks }) => {
  change([[shown, { checked: target.checked }]]);
  if (nClicks) focusText(); // or Space would take it back
};
for (const button of document.querySelectorAll(".next")) button.onclick = checkAndGoOn;
// The rest of a double click on such a button would land in a subject that nobody has read.
let hasGoneOn = false;
for (const type of ["mousedown", "click"]) {
  document.addEventListener(type, (event) => {
    if (event.detail < 2) hasGoneOn = event.target.matches(".next");
    else if (hasGoneOn) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
}
byId("undo").onclick = ({ detail: nClicks }) => {
  undo();
  if (nClicks) focusText();
};
byId("download").onclick = download;
byId("load").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // so that the same file can be chosen again
  if (file) load(file).catch((error) => say(`Nothing was loaded from ${file.name}. ${error.message}`));
};
byId("dismiss").onclick = () => say("");
byId("print").onclick = () => print();
byId("show-help").onclick = () => byId("help").showModal();
byId("close-help").onclick = () => byId("help").close();

search();
