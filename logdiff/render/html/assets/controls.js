// The toolbar, the filters and the keyboard.

const SEARCH_DELAY_MS = 150;
const narrow = matchMedia("(max-width: 900px)");
let stops = []; // the findings that pass the filters, in the order of the log

function select(finding) {
  view.finding = finding;
  for (const node of document.querySelectorAll("[data-finding]")) markAsPartOf(findings[node.dataset.finding], node);
  const position = stops.indexOf(finding) + 1;
  byId("position").value = position ? `${grouped(position)} of ${grouped(stops.length)}` : count(stops.length, "change");
  if (finding) scrollToCard(finding);
}

function goTo(row) {
  select(row.finding);
  scrollToRow(row);
}

/** The item that comes `step` after the current one, going round at the ends. */
function stepFrom(items, current, step) {
  const position = items.indexOf(current);
  return items.at(position < 0 ? Math.min(step, 0) : (position + step) % items.length);
}

function stepChange(step) {
  if (stops.length) goTo(stepFrom(stops, view.finding, step).firstRow);
}

function applyFilters() {
  const passing = findings.filter(passesFilters);
  stops = passing.toSorted((a, b) => a.firstRow.index - b.firstRow.index);
  findingList.show(passing);
  redrawDiff();
  drawOverview(goTo);
  select(passing.includes(view.finding) ? view.finding : null);
}

function drawFilters(property, chosen) {
  const groups = Map.groupBy(findings, (finding) => finding[property]);
  if (groups.size === 1 && groups.has("info")) return [];
  return [...groups].map(([value, members]) => {
    const chip = button(`chip ${value}`, toggle, element("b", "", grouped(members.length)), ` ${value}`);
    function toggle() {
      if (!chosen.delete(value)) chosen.add(value);
      chip.ariaPressed = chosen.has(value);
      applyFilters();
    }
    return Object.assign(chip, { ariaPressed: false, title: "Show only these" });
  });
}

function search() {
  const wanted = byId("search").value;
  view.query = wanted ? new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi") : null;
  const holds = (line) => line && textOf(line).search(view.query) >= 0;
  view.matches = wanted ? rows.filter(({ content }) => holds(content.before) || holds(content.after)) : [];
  view.match = null;
  byId("matches").value = wanted && count(view.matches.length, "line");
  redrawDiff();
}

function stepMatch(step) {
  if (!view.matches.length) return;
  view.match = stepFrom(view.matches, view.match, step);
  byId("matches").value = `${grouped(view.matches.indexOf(view.match) + 1)} of ${grouped(view.matches.length)}`;
  document.querySelector(".match")?.classList.remove("match");
  nodeOf(view.match).classList.add("match");
  scrollToRow(view.match);
}

const choose = (value) => document.querySelector(`.switch [value=${value}]`).click();
const fitLayout = () => choose(narrow.matches ? "unified" : "split");

const KEYS = {
  j: () => stepChange(1),
  k: () => stepChange(-1),
  n: () => stepChange(1),
  p: () => stepChange(-1),
  t: () => choose(view.normalized ? "original" : "normalized"),
  "/": () => byId("search").select(),
};

let pendingSearch = null;
function finishSearch() {
  clearTimeout(pendingSearch);
  pendingSearch = null;
  search();
  stepMatch(1);
}

byId("search").oninput = () => {
  clearTimeout(pendingSearch);
  pendingSearch = setTimeout(finishSearch, SEARCH_DELAY_MS);
};
byId("search").onkeydown = (event) => {
  event.stopPropagation();
  if (event.key === "Enter" && pendingSearch) finishSearch();
  else if (event.key === "Enter") stepMatch(event.shiftKey ? -1 : 1);
  else if (event.key === "Escape") {
    event.target.value = "";
    event.target.blur();
    finishSearch();
  }
};
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
};
document.onclick = ({ target }) => {
  const finding = findings[target.closest("[data-finding]")?.dataset.finding];
  if (!finding || target.closest("a, .elsewhere")) return;
  if (target.closest(".finding")) goTo(finding.firstRow);
  else select(finding);
};
document.onmouseover = explainNoise;
document.onscroll = () => {
  byId("tip").hidden = true;
  showWhatIsInSight();
};
byId("next").onclick = () => stepChange(1);
byId("previous").onclick = () => stepChange(-1);
byId("text").onchange = ({ target }) => {
  view.normalized = target.value === "normalized";
  search();
};
byId("layout").onchange = ({ target }) => document.body.classList.toggle("unified", target.value === "unified");
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
narrow.onchange = fitLayout;

byId("diff").style.setProperty("--digits", outline.digits);
byId("filters").append(...drawFilters("kind", view.kinds), ...drawFilters("level", view.levels));
fitLayout();
applyFilters();
new ResizeObserver(showWhatIsInSight).observe(byId("diff"));
