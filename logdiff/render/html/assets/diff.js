// The two logs, side by side or in one column.

const SIGNS = { added: ["", "+"], removed: ["−", ""], changed: ["−", "+"], moved: ["‹", "›"], same: ["", ""] };

const diff = new LazyList(byId("diff"), document, 24, drawItem);

function drawItem(item) {
  if (item.kind === "fold") return drawFold(item, unfold);
  if (item.kind === "file") return element("h2", "file", item.content.remark);
  const { kind, finding } = item;
  const node =
    kind === "notice"
      ? element("div", `notice ${finding.kind}`, element("b", "kind", finding.kind), finding.content.text)
      : element("div", `row ${kind}`, drawSide(item, "old"), drawSide(item, "new"));
  node.classList.toggle("match", item === view.match);
  if (finding) markAsPartOf(finding, node);
  return node;
}

function drawSide(row, side) {
  const { before, after, remark } = row.content;
  const line = side === "old" ? before : after;
  if (!line) return element("div", `${side} blank`);
  const gutter = element("span", "gutter");
  // As attributes, these stay out of text that is selected and copied.
  gutter.dataset.number = line[0];
  gutter.dataset.sign = SIGNS[row.kind][side === "old" ? 0 : 1];
  const level = row === row.finding?.firstRow ? row.finding.level : "info";
  const labels = [level !== "info" && element("span", `badge ${level}`, level), remark && element("span", "remark", remark)];
  return element("div", side, gutter, element("div", "line", drawLine(line), line === (after ?? before) && labels));
}

function markAsPartOf(finding, node) {
  node.dataset.finding = finding.index;
  node.classList.toggle("current", finding === view.finding);
}

const nodeOf = (row) => diff.nodeAt(diff.items.findLastIndex((item) => item.index <= row.index));
const itemAt = (y) => diff.items[diff.positionAt(y)];
const topOfDiff = () => byId("top").getBoundingClientRect().bottom;

/** Draws the diff anew, and keeps the first row that is in sight where it is. */
function redrawDiff() {
  const anchor = diff.items?.length && itemAt(topOfDiff());
  const top = anchor && nodeOf(anchor).getBoundingClientRect().top;
  diff.show(rowsAndFolds());
  if (anchor) scrollBy(0, nodeOf(anchor).getBoundingClientRect().top - top);
}

function unfold(some) {
  for (const row of some) view.unfolded.add(row);
  redrawDiff();
}

function scrollToRow(row) {
  const { top, bottom } = nodeOf(row).getBoundingClientRect();
  if (top < topOfDiff() || bottom > innerHeight - 60) scrollBy(0, top - Math.max(innerHeight / 3, byId("top").offsetHeight));
}
