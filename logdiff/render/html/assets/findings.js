// The ranked list of findings.

const findingList = new LazyList(byId("findings"), byId("findings"), 90, drawFinding);

function drawFinding(finding) {
  const { kind, level } = finding;
  const { where, text, edits, moreEdits, size, event, place, elsewhere } = finding.content;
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
    edits.length && element("div", "edits", edits.map(drawEdit), moreEdits && `and ${moreEdits} more`),
    element("code", "text", dimPlaceholders(text)),
    event && element("code", "event", event),
    place && drawPlace(place),
    elsewhere && drawElsewhere(elsewhere),
  );
  markAsPartOf(finding, node);
  return node;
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
  const list = element("ul", "", places.map((where) => element("li", "", where)));
  return element("details", "elsewhere", element("summary", "", `Also in ${count(places.length, "other file")}`), list);
}

function scrollToCard(finding) {
  const list = findingList.container;
  const position = findingList.items.indexOf(finding);
  if (position < 0) return;
  // scrollIntoView would move the page too, where the list lies above the diff.
  const [card, frame] = [findingList.nodeAt(position), list].map((node) => node.getBoundingClientRect());
  list.scrollTop += Math.min(card.top - frame.top, Math.max(0, card.bottom - frame.bottom));
}
