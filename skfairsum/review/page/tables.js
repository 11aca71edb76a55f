// Rows of text from a CSV file or a workbook.

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const MOST_BYTES = 400e6; // of a file or an unpacked sheet; a browser's strings end soon after
const INSTEAD = "Load the overrides.csv that this page saved, or the record as .xlsx or .csv.";
const TOO_LARGE = "It is too large for a browser. Apply it with --overrides, and write a new --page.";

function csvOf(rows) {
  const guarded = (text) => (FORMULA.test(text) ? `'${text}` : text);
  const cell = (value) => `"${guarded(String(value)).replaceAll('"', '""')}"`;
  // The byte order mark tells Excel that this is UTF-8.
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

const unguarded = (cell) => (cell[0] === "'" && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell);

// Each table in a file, as an iterator of [row number, cells].
async function* tablesIn(file) {
  if (file.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) yield* sheetsIn(bytes);
  else yield csvRows(decoded(bytes));
}

function decoded(bytes) {
  try {
    const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
    return new TextDecoder(isWide ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function* csvRows(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cells = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "gy");
  let [number, row] = [1, []];
  for (const [, inQuotes, bare, end] of text.matchAll(cells)) {
    row.push(inQuotes?.replaceAll('""', '"') ?? bare);
    if (end === separator) continue;
    yield [number++, row];
    row = [];
  }
}

// From the name of each file in a zip archive to a function that gives its text.
function unzipped(bytes) {
  const view = new DataView(bytes.buffer);
  const [short, long] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  let end = bytes.length - 22;
  while (long(end) !== 0x06054b50) end -= 1;
  const files = new Map();
  for (let at = long(end + 16); long(at) === 0x02014b50;) {
    const [isPacked, size, fullSize, head] = [short(at + 10), long(at + 20), long(at + 24), long(at + 42)];
    const start = head + 30 + short(head + 26) + short(head + 28);
    files.set(decoded(bytes.subarray(at + 46, at + 46 + short(at + 28))), async () => {
      if (fullSize > MOST_BYTES) throw new Error(TOO_LARGE);
      const packed = new Response(bytes.subarray(start, start + size)).body;
      const stream = isPacked ? packed.pipeThrough(new DecompressionStream("deflate-raw")) : packed;
      return new Response(stream).text();
    });
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
  return files;
}

async function* sheetsIn(bytes) {
  try {
    const files = unzipped(bytes);
    const shared = (await files.get("xl/sharedStrings.xml")?.()) ?? "";
    const strings = Array.from(shared.matchAll(XML.si), ([, , content]) => stringIn(content));
    for (const [name, text] of files) {
      if (/^xl\/worksheets\/[^/]+\.xml$/.test(name)) yield sheetRows(await text(), strings);
    }
  } catch (error) {
    throw error.message === TOO_LARGE ? error : new Error(`It is damaged. ${INSTEAD}`);
  }
}

// Patterns for an element's attributes and content: a DOM of a large record would not fit.
const XML = Object.fromEntries(["si", "row", "c", "v", "t", "rPh"].map((name) => [name, new RegExp(
  `<(?:\\w+:)?${name}(\\s[^>]*?)?(?:/>|>(.*?)</(?:\\w+:)?${name}>)`, "gs")]));
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function textIn(xml, pattern) {
  return Array.from(xml.matchAll(pattern), ([, , text]) => text).join("")
    .replace(/&(#?)(\w+);/g, (_, isCode, name) =>
      (isCode ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name]))
    .replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
}

const stringIn = (xml = "") => textIn(xml.replace(XML.rPh, ""), XML.t);

function* sheetRows(xml, strings) {
  let number = 0;
  for (const [, rowAttributes = "", row = ""] of xml.matchAll(XML.row)) {
    const cells = [];
    for (const [, attributes = "", cell = ""] of row.matchAll(XML.c)) {
      const letters = [...(attributes.match(/\sr="([A-Z]+)/)?.[1] ?? "")];
      const column = letters.reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0);
      const type = attributes.match(/\st="(\w+)"/)?.[1];
      const value = type === "inlineStr" ? stringIn(cell) : textIn(cell, XML.v);
      cells[column ? column - 1 : cells.length] =
        (type === "s" ? strings[value] : type === "b" ? ["FALSE", "TRUE"][value] : value);
    }
    number = Number(rowAttributes.match(/\sr="(\d+)"/)?.[1] ?? number + 1);
    yield [number, cells];
  }
}
