// A person's changes: keeping and cutting, notes, new wordings, masks, and undoing them.

// `changes` pairs items with new work. Steps from one `field` in a row are undone as one.
function change(changes, field = null, anchor = undefined) {
  if (!field || undoable.at(-1)?.field !== field) {
    undoable.push({ field, before: changes.map(([item]) => [item, workOn(item)]) });
  }
  assignAndDraw(changes, anchor);
}

// Flags, reasons and the cast change in height. What was clicked stays under the pointer.
function assignAndDraw(changes, anchor = current && rowOf(current)) {
  const top = () => anchor?.getBoundingClientRect().top ?? 0;
  const before = top();
  assign(changes);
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
  if (row.querySelector(".editor").hidden) row.earlierEdit = row.sentence.edit;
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
function takeEdit(row) {
  const { sentence } = row;
  const field = row.querySelector("textarea");
  const typed = oneLine(field.value);
  change([[sentence, { edit: isReworded(typed, sentence.modelWording) ? typed : "" }]], field);
  write(row, { ".advice": typed ? "" : "An empty wording is not used. To leave the sentence out, cut it." });
}

function closeWithEdit(row, edit) {
  if (edit !== row.sentence.edit) change([[row.sentence, { edit }]]);
  closeFields(row);
}

// Masking words masks all their uses in the subject.
function mask(selected) {
  const isUsed = (words) => shown.sentences.some(({ wording }) => usesOf(words, wording, "i").length);
  const absent = selected.find((words) => !isUsed(words));
  if (absent) say(`The summary does not have “${absent}”: it was reworded. Select the words in the summary.`);
  else change(choosing(shown, selected, MASK));
}

function maskInEditor(row) {
  const field = row.querySelector("textarea");
  const words = wholeWords(field.value, [field.selectionStart, field.selectionEnd]);
  if (words) mask([words]);
  field.value = row.sentence.wording;
  field.focus();
  write(row, { ".advice": words ? "" : "First select the words to mask." });
}

// Those of each sentence, in the original or the summary.
function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return NONE;
  const range = selection.getRangeAt(0);
  return [...byId("subject").querySelectorAll(".words, .quote")].filter((element) => range.intersectsNode(element))
    .map((element) => wholeWords(element.textContent, spanCovered(element, range))).filter(Boolean);
}

function offerMask() {
  const button = byId("mask");
  button.hidden = !selectedWords().length;
  if (button.hidden) return;
  const { left, bottom } = getSelection().getRangeAt(0).getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (wanted, most) => `${Math.max(4, Math.min(wanted, most - 4))}px`;
  button.style.left = within(left, clientWidth - button.offsetWidth);
  button.style.top = within(bottom + 6, clientHeight - button.offsetHeight);
}

function maskSelection() {
  mask(selectedWords());
  getSelection().removeAllRanges();
}
