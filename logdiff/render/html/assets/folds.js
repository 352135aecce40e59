// Which rows are in sight, and the folds that stand for the rest.

const AROUND = 3;
const UNFOLD_STEP = 20;

/** The rows to show, with a fold in the place of each run of others. Every item has its first row's `index`. */
function rowsAndFolds() {
  const shown = new Uint8Array(rows.length);
  function showWithNeighbours({ index }, belongs, limit = Infinity) {
    shown[index] = 1;
    for (const step of [-1, 1]) {
      for (let at = index + step; Math.abs(at - index) <= limit && rows[at] && belongs(rows[at]); at += step) shown[at] = 1;
    }
  }
  const isContext = ({ kind, folded }) => kind === "same" && !folded;
  const goesWithReader = ({ kind, finding }) => kind === "same" || (finding && finding === view.row.finding);
  for (const row of rows) {
    if (!row.finding) shown[row.index] ||= ["file", "end", "notice"].includes(row.kind);
    else if (!row.folded && isOnShow(row.finding)) showWithNeighbours(row, isContext);
  }
  if (view.row) showWithNeighbours(view.row, goesWithReader, AROUND);
  for (const row of [...view.unfolded, ...view.matches]) shown[row.index] = 1;

  const items = [];
  for (const row of rows) {
    // A fold would take more room than a single line.
    const alone = row.kind === "same" && shown[row.index - 1] !== 0 && shown[row.index + 1] !== 0;
    if (shown[row.index] || alone) items.push(row);
    else if (items.at(-1)?.kind === "fold") items.at(-1).rows.push(row);
    else items.push({ kind: "fold", index: row.index, offset: row.offset, rows: [row] });
  }
  return items;
}

function describeFold(here, absent) {
  const differing = here.filter((row) => row.finding);
  const noisy = differing.filter((row) => row.finding.likelyNoise).length;
  const clear = differing.length - noisy;
  const parts = [
    here.length && count(here.length, differing.length ? "more line" : "unchanged line"),
    noisy && `${grouped(noisy)} with likely noise`,
    clear && `${grouped(clear)} with a change that is shown already or filtered out`,
    absent && `${count(absent, "line")} that this file leaves out`,
  ];
  return parts.filter(Boolean).join(", ");
}

function drawFold(fold, unfold) {
  const isHere = (row) => row.kind !== "absent";
  const here = fold.rows.filter(isHere);
  const absent = fold.rows.reduce((sum, row) => sum + row.lines, 0) - here.length;

  const opener = (text, title, some, anchor) => Object.assign(button("", () => unfold(some, anchor), text), { title });
  const [first, last] = [fold.rows.slice(0, UNFOLD_STEP), fold.rows.slice(-UNFOLD_STEP)];
  const [above, below] = [rows[fold.index - 1], rows[fold.index + fold.rows.length]];
  const inSteps = (neighbour, some) => here.length > UNFOLD_STEP && neighbour && some.every(isHere);
  const next = below && rows.slice(below.index, below.index + AROUND + 1).find((row) => row.finding)?.finding.content;
  const heading = next?.event ?? next?.section;
  return element(
    "div",
    "fold",
    inSteps(above, first) && opener(`↓ ${UNFOLD_STEP}`, "Show the first of these lines", first),
    inSteps(below, last) && opener(`↑ ${UNFOLD_STEP}`, "Show the last of these lines", last, below),
    here.length && opener(`Show ${absent ? grouped(here.length) : "all"}`, "Show all that the file holds", here),
    element("span", "", describeFold(here, absent)),
    heading && element("code", "event", heading),
  );
}
