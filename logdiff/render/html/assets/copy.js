// Copying gives the selected lines as the log has them: of one side, in full, and without the page's own words.

const sideOf = (node) => (node.closest ? node : node.parentElement).closest(".row > div")?.classList[0];

/** One range for the whole selection, which Firefox cuts up around what cannot be selected. */
function wholeRange(selection) {
  const range = selection.getRangeAt(0).cloneRange();
  const last = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(last.endContainer, last.endOffset);
  return range;
}

function selectedText(code, range) {
  const part = new Range();
  part.selectNodeContents(code);
  if (code.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (code.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  const copy = part.cloneContents();
  for (const elision of copy.querySelectorAll(".elision")) elision.replaceWith(elision.dataset.text);
  return copy.textContent;
}

function copyLines(event) {
  const selection = getSelection();
  if (selection.isCollapsed || document.activeElement === byId("search")) return;
  const range = wholeRange(selection);
  diff.drawWithin(range);
  const side = sideOf(selection.anchorNode) ?? byId("diff").dataset.selecting ?? "new";
  const lines = document.querySelectorAll(document.body.matches(".unified") ? ".row code" : `.row > .${side} code`);
  const selected = [...lines].filter((code) => range.intersectsNode(code) && code.checkVisibility());
  if (!selected.length) return;
  event.clipboardData.setData("text/plain", selected.map((code) => selectedText(code, range)).join("\n"));
  event.preventDefault();
}

document.oncopy = copyLines;
byId("diff").onpointerdown = ({ target, shiftKey }) => {
  if (!shiftKey && sideOf(target)) byId("diff").dataset.selecting = sideOf(target);
};
