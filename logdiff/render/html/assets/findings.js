// The ranked list of findings.

const findingList = new LazyList(byId("findings"), byId("findings"), 90, (item) =>
  item instanceof Finding ? drawFinding(item) : item(),
);

/** The clear changes, and then likely noise under a heading that folds it. */
function listFindings() {
  const passing = findings.filter(passesFilters);
  const doubtful = passing.filter((finding) => finding.likelyNoise);
  findingList.show([
    ...passing.filter((finding) => !finding.likelyNoise),
    ...(doubtful.length ? [() => drawNoiseHeading(doubtful.length)] : []),
    ...(view.likelyNoise ? doubtful : []),
    ...(findings.length && !passing.length ? [drawNoMatch] : []),
  ]);
}

function drawNoiseHeading(number) {
  const toggle = button("", toggleLikelyNoise, "Likely noise ", element("span", "", grouped(number)));
  toggle.ariaExpanded = view.likelyNoise;
  return element("div", "noise-heading", toggle);
}

/** Puts it at the top of the list, so that what it unfolds is in sight. */
function focusOnNoiseHeading() {
  const heading = findingList.nodeAt(findingList.items.findIndex((item) => !(item instanceof Finding)));
  const list = findingList.container;
  list.scrollTop += heading.getBoundingClientRect().top - list.getBoundingClientRect().top;
  heading.querySelector("button").focus({ preventScroll: true });
}

function drawNoMatch() {
  return element("p", "no-match", "No finding passes these filters. ", button("", clearFilters, "Clear them"));
}

function drawFinding(finding) {
  const { kind, level } = finding;
  const { where, text, edits, moreEdits, size, section, why, rerun, event, place, elsewhere } = finding.content;
  const node = element(
    "article",
    `finding ${kind}`,
    element(
      "button",
      "heading",
      element("b", "kind", kind),
      level !== "info" && element("span", `badge ${level}`, level),
      size && element("span", "size", size),
      element("span", "where", where),
    ),
    section && element("p", "section", section),
    edits.length && element("div", "edits", edits.map(drawEdit), moreEdits && `and ${moreEdits} more`),
    element("code", "text", dimPlaceholders(text)),
    event && event !== section && element("code", "event", event),
    (why || rerun) && element("p", "why", [why, rerun && `only in ${rerun}`].filter(Boolean).join("; ")),
    place && drawPlace(place),
    elsewhere && drawElsewhere(elsewhere),
  );
  node.dataset.finding = finding.index;
  return markIfCurrent(node);
}

function drawEdit([before, after, path]) {
  return element(
    "code",
    "",
    path && `${path}: `,
    before && element("del", "", before),
    before && after && " → ",
    after && element("ins", "", after),
  );
}

function dimPlaceholders(text) {
  return text.split(/(<[A-Z][A-Z0-9_]*>)/).map((part, index) => (index % 2 ? element("span", "noise", part) : part));
}

function drawPlace({ label, url, touched }) {
  const link = element(url ? "a" : "span", "", label);
  if (url) Object.assign(link, { href: url, target: "_blank", rel: "noopener noreferrer" });
  return element("p", "place", link, touched && element("span", "badge touched", "touched by this change"));
}

function drawElsewhere(places) {
  const list = element("ul", "", places.map(([where, row]) => element("li", "", linkTo(row, where))));
  return element("details", "elsewhere", element("summary", "", `Also in ${count(places.length, "other file")}`), list);
}

function cardOf(finding) {
  const position = findingList.items.indexOf(finding);
  return position < 0 ? null : findingList.nodeAt(position);
}
