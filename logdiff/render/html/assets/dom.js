// Building elements. Text only ever becomes a text node, so nothing in a log is read as markup.

const byId = (id) => document.getElementById(id);
const grouped = new Intl.NumberFormat("en").format;
const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A child that is empty, false or missing is left out. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

/** A link within the page. */
function linkTo(row, ...children) {
  return Object.assign(element("a", "", ...children), { href: `#row-${row}` });
}

/** scrollIntoView would move the page too, where a list lies above the diff. */
function scrollWithin(list, node) {
  const [inner, frame] = [node, list].map((each) => each.getBoundingClientRect());
  list.scrollTop += Math.min(inner.top - frame.top, Math.max(0, inner.bottom - frame.bottom));
}

/** A list of any length, drawn a block at a time as it comes into sight. */
class LazyList {
  static BLOCK = 50;

  constructor(container, scroller, itemHeight, draw) {
    Object.assign(this, { container, itemHeight, draw });
    this.observer = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.#fill(this.blocks.indexOf(entry.target))),
      { root: scroller, rootMargin: "800px" },
    );
  }

  show(items) {
    this.items = items;
    this.blocks = [];
    this.observer.disconnect();
    for (let start = 0; start < items.length; start += LazyList.BLOCK) {
      const block = element("div");
      block.style.height = `${Math.min(LazyList.BLOCK, items.length - start) * this.itemHeight}px`;
      this.observer.observe(block);
      this.blocks.push(block);
    }
    this.container.replaceChildren(element("div", "", this.blocks));
    this.#fill(0);
  }

  /** The item's element. Its neighbours are drawn too, so that it stays put when it is scrolled to. */
  nodeAt(position) {
    const block = Math.floor(position / LazyList.BLOCK);
    for (const near of [-2, -1, 0, 1, 2]) this.#fill(block + near);
    return this.blocks[block].children[position % LazyList.BLOCK];
  }

  /** Draws all that the range runs over. */
  drawWithin(range) {
    this.blocks.forEach((block, index) => range.intersectsNode(block) && this.#fill(index));
  }

  /** The position of the item at this height in the window, or of the nearest one. */
  positionAt(y) {
    const reaches = (node) => node.getBoundingClientRect().bottom > y;
    const block = this.blocks.findIndex(reaches);
    if (block < 0) return this.items.length - 1;
    return block * LazyList.BLOCK + Math.max(0, [...this.blocks[block].children].findIndex(reaches));
  }

  #fill(index) {
    const block = this.blocks[index];
    if (!block || block.firstChild) return;
    block.append(...this.items.slice(index * LazyList.BLOCK, (index + 1) * LazyList.BLOCK).map(this.draw));
    block.style.height = "";
  }
}
