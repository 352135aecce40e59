// The reader's place: going to a row, stepping on from it, and keeping it in the page's address.

let stops = []; // the first rows of the findings that are on show, in the order of the log

function showPosition() {
  const finding = view.row?.finding;
  for (const node of document.querySelectorAll("[data-finding], [data-row]")) markIfCurrent(node);
  const position = stops.indexOf(finding?.firstRow) + 1;
  byId("position").value = position ? `${grouped(position)} of ${grouped(stops.length)}` : count(stops.length, "change");
  if (position) scrollWithin(findingList.container, cardOf(finding));
  showWhatIsInSight();
}

function select(row) {
  view.row = row;
  showPosition();
  const address = new URL(location);
  address.hash = row === row.finding?.firstRow ? `finding-${row.finding.index + 1}` : `row-${row.index}`;
  history.replaceState(null, "", address);
}

/** Unfolds the row and brings it into sight, but leaves the focus where it is. */
function reveal(row) {
  keepingPlace(() => {
    view.row = row;
    diff.show(rowsAndFolds());
  });
  scrollToRow(row);
  select(row);
}

function goTo(row) {
  if (!row) return;
  reveal(row);
  focusOn(row);
}

function openAddress(hash) {
  const [, what, number] = /^#(finding|row)-(\d+)$/.exec(hash) ?? [];
  const row = what === "finding" ? findings[number - 1]?.firstRow : rows[number];
  if (row?.finding?.likelyNoise && !view.likelyNoise) {
    view.likelyNoise = true;
    applyFilters();
  }
  goTo(row);
}

/** The first of these rows after the reader's place, or the last before it, going round at the ends. */
function stepAmong(some, step) {
  const place = rowInSight()?.index ?? itemAt(topOfDiff()).index - 0.5;
  const found = step > 0 ? some.find((row) => row.index > place) : some.findLast((row) => row.index < place);
  return found ?? some.at(Math.min(step, 0));
}

function stepChange(step) {
  // Within a finding, the step back is to the one before it.
  const others = stops.filter((row) => row.finding !== view.row?.finding);
  if (stops.length) goTo(stepAmong(others.length && rowInSight() ? others : stops, step));
}

function goToList() {
  if (narrow.matches) scrollTo(0, 0);
  (cardOf(view.row?.finding) ?? findingList.container).querySelector("button")?.focus();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => openAddress(location.hash));
document.onclick = (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  const card = target.closest(".finding");
  const row = target.closest("[data-row]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    openAddress(link.hash);
  } else if (row) {
    select(rows[row.dataset.row]);
  } else if (card && !target.closest("a, .elsewhere") && !hasSelectedText(card)) {
    goTo(findings[card.dataset.finding].firstRow);
  }
};

/** A drag that selects a finding's text ends in a click, too. */
function hasSelectedText(node) {
  const selection = getSelection();
  return !selection.isCollapsed && node.contains(selection.anchorNode);
}
