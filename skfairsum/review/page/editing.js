// A person's changes: keeping and cutting, notes, new wordings, masks, and undoing them.

// `changes` pairs items with new work. Steps from one `field` in a row are undone as one.
function change(changes, field = null) {
  if (!field || undoable.at(-1)?.field !== field) {
    undoable.push({ field, before: changes.map(([item]) => [item, workOn(item)]) });
  }
  assignAndDraw(changes);
}

// Flags and reasons above the current sentence change in height. It stays under the pointer.
function assignAndDraw(changes) {
  assign(changes);
  const top = () => (current ? rowOf(current).getBoundingClientRect().top : 0);
  const before = top();
  if (shown) redraw();
  drawTotals();
  scroller().scrollBy(0, top() - before);
}

const toggle = (sentence) => change([[sentence, { kept: !sentence.kept }]]);

function undo() {
  const step = undoable.pop();
  if (!step) return;
  assign(step.before);
  const [item] = step.before[0] ?? [];
  say("");
  if (step.before.length === 1) goTo(item.subject ?? item, item.subject && item);
  else show(shown);
}

function checkAndGoOn() {
  if (!shown.checked) change([[shown, { checked: true }]]);
  const at = listed.indexOf(shown);
  const next = [...listed.slice(at), ...listed.slice(0, at)].find(({ checked }) => !checked);
  if (next) choose(next);
  else say("Every subject in this list is checked. Download the overrides to keep that.");
}

function openNote(row) {
  const field = row.querySelector(".note");
  field.hidden = false;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

function openEditor(row) {
  row.querySelector(".editor").hidden = false;
  row.querySelector("textarea").focus();
}

// The row takes the keys, and not its button: a second Enter must not cut the sentence.
function closeFields(row) {
  row.querySelector(".editor").hidden = true;
  row.focus({ preventScroll: true });
  drawSentence(row);
}

// Each keystroke counts at once, so that leaving the field loses nothing.
function reword(row) {
  const { sentence } = row;
  const field = row.querySelector("textarea");
  const typed = field.value.trim().replace(/\s+/g, " ");
  const isNew = typed && isReworded(typed, sentence.modelWording);
  change([[sentence, { wording: isNew ? typed : sentence.modelWording }]], field);
  write(row, { ".advice": typed ? "" : "An empty wording is not used. To leave the sentence out, cut it." });
}

function maskInEditor(row) {
  const field = row.querySelector("textarea");
  const span = wholeWords(field.value, [field.selectionStart, field.selectionEnd]);
  field.focus();
  if (span) {
    field.value = masked(field.value, span);
    reword(row);
  } else write(row, { ".advice": "First select the words to mask." });
}

function restoreWording(row) {
  change([[row.sentence, { wording: row.sentence.modelWording }]]);
  closeFields(row);
}

// For each kept sentence with selected words, in the original or the summary: their span in its
// wording, or nothing where the wording does not have them.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return new Map();
  const range = selection.getRangeAt(0);
  return new Map([...byId("subject").querySelectorAll(".kept .words, .quote")].flatMap((element) => {
    const text = element.textContent;
    const span = range.intersectsNode(element) && wholeWords(text, spanCovered(element, range));
    const { sentence } = element.closest(".sentence, .quote");
    if (!span) return NONE;
    return [[sentence, text === sentence.wording ? span : spanInWording(text, span, sentence.wording)]];
  }));
}

function offerMask() {
  const button = byId("mask");
  button.hidden = !selectedWords().size;
  if (button.hidden) return;
  const { left, bottom } = getSelection().getRangeAt(0).getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (wanted, most) => `${Math.max(4, Math.min(wanted, most - 4))}px`;
  button.style.left = within(left, clientWidth - button.offsetWidth);
  button.style.top = within(bottom + 6, clientHeight - button.offsetHeight);
}

function maskSelection() {
  const selected = [...selectedWords()];
  const [unclear] = selected.find(([, span]) => !span) ?? [];
  getSelection().removeAllRanges();
  if (unclear) {
    say("The summary words this sentence differently. Select the words in its wording below, and mask them there.");
    openEditor(rowOf(unclear));
  } else if (selected.length) {
    change(selected.map(([sentence, span]) => [sentence, { wording: masked(sentence.wording, span) }]));
  }
}
