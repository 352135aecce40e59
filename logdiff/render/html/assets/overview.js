// Where the reader is: on a strip that stands for the whole log, with a mark wherever it changed, and among the files.

const OVERVIEW_SLOTS = 300;
const fileRows = rows.filter((row) => row.kind === "file");

function placeOnStrip(node, start, end) {
  node.style.left = `min(${(100 * start) / totalLines}%, 100% - 4px)`;
  node.style.width = `${(100 * (end - start)) / totalLines}%`;
  return node;
}

/** Where several findings share a slot, the most important one gets it. */
function drawOverview(goTo) {
  const linesPerSlot = Math.ceil(totalLines / OVERVIEW_SLOTS);
  const slots = new Map();
  for (const row of rows) {
    if (!row.finding || !isOnShow(row.finding)) continue;
    const slot = Math.floor(row.offset / linesPerSlot);
    if (!slots.has(slot) || row.finding.index < slots.get(slot).finding.index) slots.set(slot, row);
  }
  const marks = [...slots].map(([slot, row]) => {
    const mark = element("i", row.finding.kind);
    mark.onmouseenter = () => (mark.title = `${row.finding.content.where}: ${row.finding.content.text}`);
    mark.onclick = () => goTo(row);
    return placeOnStrip(mark, slot * linesPerSlot, Math.min(totalLines, (slot + 1) * linesPerSlot));
  });
  byId("overview").replaceChildren(byId("in-sight"), ...marks);
}

function showWhatIsInSight() {
  if (!rows.length) return;
  const last = itemAt(innerHeight);
  const { offset, lines } = last.rows?.at(-1) ?? last;
  placeOnStrip(byId("in-sight"), itemAt(topOfDiff()).offset, offset + lines);
  if (fileRows.length) showFileOf(rowInSight() ?? itemAt(topOfDiff() + 1));
}

function showFileOf(item) {
  const position = fileRows.findLastIndex((row) => row.index <= item.index);
  const list = byId("files").querySelector("ul");
  const entry = list.children[position];
  if (entry.ariaCurrent) return;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  entry.ariaCurrent = true;
  scrollWithin(list, entry);
  byId("current-file").textContent = fileRows[position].content.remark;
}
