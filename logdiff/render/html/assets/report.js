// The report, as data.py wrote it, and what the reader has chosen to see of it.

const readJson = (name) => JSON.parse(byId(name).content.textContent);
const outline = readJson("outline");

/** Gives the rest of a record in this table. Its batch is parsed when it is first asked for. */
function textReader(table) {
  const batches = {};
  return (index) => {
    const start = index - (index % outline.batch);
    return (batches[start] ??= readJson(`${table}-${start}`))[index - start];
  };
}

class Finding {
  static #read = textReader("findings");

  constructor([kind, level, likelyNoise, row], index) {
    this.index = index;
    this.kind = kind;
    this.level = level;
    this.likelyNoise = likelyNoise;
    this.rowIndex = row;
  }

  get firstRow() {
    return rows[this.rowIndex];
  }

  get content() {
    const [where, text, edits, details] = Finding.#read(this.index);
    return { where, text, edits, ...details };
  }
}

class Row {
  static #read = textReader("rows");

  constructor([kind, change, folded, lines], index, offset) {
    this.index = index;
    this.kind = kind;
    this.finding = change === null ? null : findings[change];
    this.folded = folded;
    this.lines = lines;
    this.offset = offset; // how many lines come before it
  }

  get content() {
    const [before, after, remark] = Row.#read(this.index);
    return { before, after, remark };
  }
}

const masks = outline.masks.map(([rule, placeholder, why]) => ({ rule, placeholder, why }));
const findings = outline.findings.map((fields, index) => new Finding(fields, index));

let totalLines = 0;
const rows = outline.rows.map((fields, index) => {
  const row = new Row(fields, index, totalLines);
  totalLines += row.lines;
  return row;
});

const view = {
  normalized: false,
  kinds: new Set(), // an empty filter lets everything through
  levels: new Set(),
  likelyNoise: findings.every((finding) => finding.likelyNoise), // whether it is unfolded
  unfolded: new Set(), // rows
  whole: new Set(), // long lines
  row: null, // where the reader is
  query: null,
  matches: [], // rows
};

function passesFilters({ kind, level }) {
  return (!view.kinds.size || view.kinds.has(kind)) && (!view.levels.size || view.levels.has(level));
}

const isOnShow = (finding) => passesFilters(finding) && (view.likelyNoise || !finding.likelyNoise);

/** A piece of a line as [text, mask, changed]. */
function readPiece(piece, normalized = view.normalized) {
  if (typeof piece === "string") return [piece];
  const mask = masks[piece[1]];
  return [mask && normalized ? mask.placeholder : piece[0], mask, piece[2]];
}

function textOf([, pieces], normalized = view.normalized) {
  let text = "";
  for (const piece of pieces) text += readPiece(piece, normalized)[0];
  return text;
}
