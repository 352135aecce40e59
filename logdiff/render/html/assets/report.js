// The report, as data.py wrote it, and what the reader has chosen to see of it.

const data = JSON.parse(byId("report").textContent);

const masks = data.masks.map(([rule, placeholder, why]) => ({ rule, placeholder, why }));

const findings = data.findings.map(([kind, level, where, text, edits, details], index) => {
  return { index, kind, level, where, text, edits, details, firstRow: null };
});

let totalLines = 0;
const rows = data.rows.map(([kind, change, before, after, remark, folded, lines], index) => {
  const finding = findings[change];
  const row = { index, kind, finding, before, after, remark, folded, lines, offset: totalLines };
  if (finding) finding.firstRow ??= row;
  totalLines += lines;
  return row;
});

const view = {
  normalized: false,
  kinds: new Set(), // an empty filter lets everything through
  levels: new Set(),
  unfolded: new Set(), // rows
  finding: null,
  query: null,
  matches: [], // rows
  match: null,
};

function passesFilters({ kind, level }) {
  return (!view.kinds.size || view.kinds.has(kind)) && (!view.levels.size || view.levels.has(level));
}

/** A piece of a line as [text, mask, changed], in the form that is being shown. */
function readPiece(piece) {
  if (typeof piece === "string") return [piece];
  const mask = masks[piece[1]];
  return [mask && view.normalized ? mask.placeholder : piece[0], mask, piece[2]];
}

function textOf([, pieces]) {
  let text = "";
  for (const piece of pieces) text += readPiece(piece)[0];
  return text;
}
