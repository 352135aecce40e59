// Which rows are in sight, and the folds that stand for the rest.

const CONTEXT = 3;
const UNFOLD_STEP = 20;

/** The rows to show, with a fold in the place of each run of others. Every item has its first row's `index`. */
function rowsAndFolds() {
  const shown = new Uint8Array(rows.length);
  for (const { index, kind, finding, folded } of rows) {
    if (kind === "file") shown[index] = 1;
    if (!finding || folded || !passesFilters(finding)) continue;
    shown[index] = 1;
    for (const step of [-1, 1]) {
      for (let n = 1; n <= CONTEXT && rows[index + n * step]?.kind === "same"; n++) shown[index + n * step] = 1;
    }
  }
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

function drawFold(fold, unfold) {
  const isHere = (row) => row.kind !== "absent";
  const here = fold.rows.filter(isHere);
  const lines = fold.rows.reduce((sum, row) => sum + row.lines, 0);
  const held = here.length === lines ? "all" : grouped(here.length);
  const differing = here.filter((row) => row.finding).length;
  const label = differing
    ? `${count(lines, "more line")}, ${grouped(differing)} with a change that is shown already or filtered out`
    : count(lines, "unchanged line") + (here.length ? "" : ", not in this report");

  const opener = (text, title, some) => Object.assign(button("", () => unfold(some), text), { title });
  const [first, last] = [fold.rows.slice(0, UNFOLD_STEP), fold.rows.slice(-UNFOLD_STEP)];
  const [above, below] = [rows[fold.index - 1], rows[fold.index + fold.rows.length]];
  const inSteps = (neighbour, some) => here.length > UNFOLD_STEP && neighbour && some.every(isHere);
  const event = rows.slice(below?.index, below?.index + CONTEXT + 1).find((row) => row.finding)?.finding.content.event;
  return element(
    "div",
    "fold",
    inSteps(above, first) && opener(`↓ ${UNFOLD_STEP}`, "Show the first of these lines", first),
    inSteps(below, last) && opener(`↑ ${UNFOLD_STEP}`, "Show the last of these lines", last),
    here.length && opener(`Show ${held}`, "Show all of these lines that the report holds", here),
    element("span", "", label),
    event && element("code", "event", event),
  );
}
