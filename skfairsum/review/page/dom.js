// Users' text goes into the page only as text nodes.

const byId = (id) => document.getElementById(id);
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const fromTemplate = (name) => byId(`${name}-template`).content.firstElementChild.cloneNode(true);

function write(element, texts) {
  for (const [selector, text] of Object.entries(texts)) {
    const target = element.querySelector(selector);
    if (target.textContent !== text) target.textContent = text; // or an alert is read out again
  }
  return element;
}

// Some of a text, with `marks` that are [start, end, class] and may overlap.
function marked(text, marks, from = 0, to = text.length) {
  const edges = distinct([from, to, ...marks.flatMap(([start, end]) => [start, end])])
    .filter((edge) => from <= edge && edge <= to).sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => {
    const textContent = text.slice(edges[at], end);
    const className = marks.filter((mark) => mark[0] < end && mark[1] >= end).map((mark) => mark[2]).join(" ");
    return className ? create("mark", { className, textContent }) : textContent;
  });
}

// Each of the `rewrites` has its original words above it. An unchanged text keeps its selection.
function writeMarked(element, text, marks, rewrites = NONE) {
  const key = JSON.stringify([text, marks]);
  if (element.drawn === key) return element;
  element.drawn = key;
  element.replaceChildren(...rewrites.flatMap(([start, end, was], at) => {
    const rewrite = create("span", { className: Math.max(was.length, end - start) > 24 ? "rewrite long" : "rewrite" });
    rewrite.dataset.was = was.trim();
    rewrite.append(...marked(text, marks, start, end));
    return [...marked(text, marks, rewrites[at - 1]?.[1], start), rewrite];
  }), ...marked(text, marks, rewrites.at(-1)?.[1]));
  return element;
}

// The span of an element's text that a range covers.
function spanCovered(element, range) {
  const offset = (node, at) => {
    const before = new Range();
    before.selectNodeContents(element);
    const side = before.comparePoint(node, at);
    if (!side) before.setEnd(node, at);
    return side < 0 ? 0 : before.toString().length;
  };
  return [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
}

function say(message) {
  byId("message").textContent = message;
  byId("notice").hidden = !message;
  byId("confirm-saved").hidden = true;
}

// Brings an element into a pane's view, and scrolls nothing else.
function scrollWithin(pane, element) {
  const [outer, inner] = [pane, element].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 3;
  }
}
