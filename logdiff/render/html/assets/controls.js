// The toolbar, the filters and the keyboard.

const narrow = matchMedia("(max-width: 900px)");

function applyFilters() {
  stops = findings.filter(isOnShow).map((finding) => finding.firstRow).sort((a, b) => a.index - b.index);
  if (view.row?.finding && !isOnShow(view.row.finding)) view.row = null;
  byId("filters").replaceChildren(...drawFilters("kind", view.kinds), ...drawFilters("level", view.levels));
  listFindings();
  redrawDiff();
  drawOverview(goTo);
  showPosition();
}

function drawFilters(property, chosen) {
  const groups = Map.groupBy(findings, (finding) => finding[property]);
  if (groups.size === 1 && groups.has("info")) return [];
  return [...groups].map(([value, members]) => {
    const chip = button(`chip ${value}`, toggle, element("b", "", grouped(members.length)), ` ${value}`);
    function toggle() {
      if (!chosen.delete(value)) chosen.add(value);
      applyFilters();
      document.querySelector(`.chip.${value}`).focus();
    }
    return Object.assign(chip, { ariaPressed: chosen.has(value), title: "Show only these" });
  });
}

function clearFilters() {
  view.kinds.clear();
  view.levels.clear();
  applyFilters();
  goToList();
}

function toggleLikelyNoise() {
  view.likelyNoise = !view.likelyNoise;
  applyFilters();
  focusOnNoiseHeading();
}

const choose = (value) => document.querySelector(`.switch [value=${value}]`).click();
const fitLayout = () => choose(narrow.matches ? "unified" : "split");

/** A click on a switch leaves the focus with the reader's row. Its arrow keys need it to stay. */
function onSwitch(name, apply) {
  byId(name).onchange = ({ target }) => {
    apply(target.value);
    if (!target.matches(":focus-visible") && document.activeElement === target && rowInSight()) focusOn(view.row);
  };
}

const KEYS = {
  j: () => stepChange(1),
  k: () => stepChange(-1),
  n: () => stepChange(1),
  p: () => stepChange(-1),
  f: goToList,
  t: () => choose(view.normalized ? "original" : "normalized"),
  "/": () => byId("search").select(),
  Escape: () => (byId("tip").hidden ? clearSearch() : explainNoise(null)),
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isFree = !event.target.matches("a, button, summary");
  if (event.key === "Enter" && isFree && view.matches.length) stepMatch(event.shiftKey ? -1 : 1);
  else if (KEYS[event.key]) KEYS[event.key]();
  else return;
  event.preventDefault();
};
document.onscroll = showWhatIsInSight;
byId("next").onclick = () => stepChange(1);
byId("previous").onclick = () => stepChange(-1);
byId("to-list").onclick = goToList;
onSwitch("text", (form) => {
  view.normalized = form === "normalized";
  redrawDiff();
});
onSwitch("layout", (layout) => keepingPlace(() => document.body.classList.toggle("unified", layout === "unified")));
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
narrow.onchange = fitLayout;

byId("diff").style.setProperty("--digits", outline.digits);
fitLayout();
applyFilters();
openAddress(location.hash);
new ResizeObserver(showWhatIsInSight).observe(byId("diff"));
