// The two logs, side by side or in one column.

const SIGNS = { added: ["", "+"], removed: ["−", ""], changed: ["−", "+"], moved: ["‹", "›"], same: ["", ""] };

const diff = new LazyList(byId("diff"), document, 24, drawItem);

function drawItem(item) {
  if (item.kind === "fold") return drawFold(item, unfold);
  const node = drawRow(item);
  node.tabIndex = -1;
  node.dataset.row = item.index;
  if (item.finding) node.dataset.finding = item.finding.index;
  node.classList.toggle("match", item === view.row && view.matches.includes(item));
  return markIfCurrent(node);
}

function drawRow(row) {
  const { kind, finding, content } = row;
  if (kind === "file") return element("h2", "file", content.remark);
  if (kind === "end") return element("p", "end", `End of ${content.remark} in this report`);
  if (kind !== "notice") return element("div", `row ${kind}`, drawSide(row, "old"), drawSide(row, "new"));
  if (!finding) return element("div", "notice warning", element("b", "kind", "note"), content.remark);
  return element("div", `notice ${finding.kind}`, element("b", "kind", finding.kind), finding.content.text);
}

function drawSide(row, side) {
  const { before, after, remark } = row.content;
  const line = side === "old" ? before : after;
  if (!line) return element("div", `${side} blank`);
  const gutter = element("span", "gutter");
  // As attributes, these stay out of text that is selected and copied.
  gutter.dataset.number = line[0];
  gutter.dataset.sign = SIGNS[row.kind][side === "old" ? 0 : 1];
  const labels = line === (after ?? before) && [...drawBadges(row), remark && element("span", "remark", remark)];
  return element("div", side, gutter, element("div", "line", drawLine(line), labels));
}

function drawBadges(row) {
  if (row !== row.finding?.firstRow) return [];
  const { level, likelyNoise, content } = row.finding;
  return [
    level !== "info" && element("span", `badge ${level}`, level),
    likelyNoise && element("span", "badge doubt", "likely noise"),
    content.rerun && element("span", "badge doubt", `only in ${content.rerun}`),
  ];
}

/** For a row or a card. */
function markIfCurrent(node) {
  const finding = findings[node.dataset.finding];
  node.classList.toggle("current", finding ? finding === view.row?.finding : rows[node.dataset.row] === view.row);
  return node;
}

const nodeOf = (row) => diff.nodeAt(diff.items.findLastIndex((item) => item.index <= row.index));
const itemAt = (y) => diff.items[diff.positionAt(y)];
const topOfDiff = () => byId("top").getBoundingClientRect().bottom;
const focusOn = (row) => nodeOf(row).focus({ preventScroll: true });

/** The reader's row, unless they have scrolled away from it. */
function rowInSight() {
  const isBetween = (first, last) => first.index <= view.row.index && view.row.index <= last.index;
  return view.row && isBetween(itemAt(topOfDiff()), itemAt(innerHeight - 1)) ? view.row : null;
}

/** Makes a change to the page, and keeps the reader's row where it is; failing that `anchor`, or the first in sight. */
function keepingPlace(change, anchor) {
  if (!diff.items?.length) return change();
  const kept = rowInSight() ?? anchor ?? itemAt(topOfDiff());
  const { top } = nodeOf(kept).getBoundingClientRect();
  change();
  scrollBy(0, nodeOf(kept).getBoundingClientRect().top - top);
}

function redrawDiff(anchor) {
  const focused = rows[document.activeElement.closest("[data-row]")?.dataset.row];
  keepingPlace(() => diff.show(rowsAndFolds()), anchor);
  if (focused) focusOn(focused);
}

function unfold(some, anchor) {
  for (const row of some) view.unfolded.add(row);
  redrawDiff(anchor);
  focusOn(rowInSight() ?? some[0]);
}

function scrollToRow(row) {
  const { top, bottom } = nodeOf(row).getBoundingClientRect();
  const highest = byId("top").offsetHeight;
  if (row.kind === "file") scrollBy(0, bottom - highest); // the toolbar names the file
  else if (top < topOfDiff() || bottom > innerHeight - 60) scrollBy(0, top - Math.max(innerHeight / 3, highest));
}
