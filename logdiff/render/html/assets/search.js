// Search, in the original and the normalized text alike.

const SEARCH_DELAY_MS = 150;

/** Text copied from a finding may end in an ellipsis, and has its runs of spaces joined. */
function queryFor(wanted) {
  const words = wanted.replace(/(?<=\S.*)…\s*$/, "").match(/\S+/g);
  return words && new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "gi");
}

/** The spans of the text on show that match, or that stand for a match in the other form. */
function hitsIn(line) {
  if (!view.query) return [];
  const spans = (text) => [...text.matchAll(view.query)].map((hit) => [hit.index, hit.index + hit[0].length]);
  const own = spans(textOf(line));
  if (own.length) return own;
  return spans(textOf(line, !view.normalized)).map(([start, end]) => [onShow(line, start, false), onShow(line, end, true)]);
}

/** Where a place in the other form lies in the text on show. A masked value counts as a whole. */
function onShow([, pieces], offset, isEnd) {
  let done = 0;
  for (const piece of pieces) {
    const [[shown], [other]] = [readPiece(piece), readPiece(piece, !view.normalized)];
    if (offset < other.length + isEnd) return done + (shown === other ? offset : isEnd * shown.length);
    offset -= other.length;
    done += shown.length;
  }
}

function isMatch(row) {
  const holds = (text) => text.search(view.query) >= 0;
  const { before, after } = row.content;
  const inLine = (line) => line && (holds(textOf(line, false)) || holds(textOf(line, true)));
  return inLine(before) || inLine(after) || (row === row.finding?.firstRow && holds(row.finding.content.text));
}

function search() {
  clearTimeout(pendingSearch);
  pendingSearch = null;
  view.query = queryFor(byId("search").value);
  view.matches = view.query ? rows.filter(isMatch) : [];
  byId("matches").value = view.query ? count(view.matches.length, "line") : "";
  keepingPlace(() => byId("not-searched")?.toggleAttribute("hidden", !view.query));
  if (view.matches.length) showMatch(view.matches[0]);
  else redrawDiff();
}

function showMatch(row) {
  byId("matches").value = `${grouped(view.matches.indexOf(row) + 1)} of ${grouped(view.matches.length)}`;
  reveal(row);
}

function stepMatch(step) {
  showMatch(stepAmong(view.matches, step));
  focusOn(view.row);
}

let pendingSearch = null;
byId("search").oninput = () => {
  clearTimeout(pendingSearch);
  pendingSearch = setTimeout(search, SEARCH_DELAY_MS);
};

// Enter and Escape hand the keyboard back to the page.
byId("search").onkeydown = (event) => {
  event.stopPropagation();
  if (event.key === "Escape") clearSearch();
  if (event.key !== "Enter" || event.isComposing) return;
  if (pendingSearch) search();
  event.target.blur();
  if (view.matches.includes(view.row)) goTo(view.row);
  else if (view.matches.length) stepMatch(1);
};

function clearSearch() {
  byId("search").value = "";
  byId("search").blur();
  search();
  if (rowInSight()) focusOn(view.row);
}
