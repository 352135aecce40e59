// One line of a log: its noise, its changed words and what the search found in it.

const LONG_LINE = 3000;
const KEPT_AROUND = 200;
const noise = new WeakMap(); // for the element of each masked value, its mask and its original text

function drawLine(line) {
  const text = textOf(line);
  const hits = hitsIn(line);
  const code = element("code");
  const whole = view.whole.has(line) || text.length < LONG_LINE;

  function showAll() {
    view.whole.add(line);
    code.closest(".row").focus({ preventScroll: true });
    code.replaceWith(drawLine(line));
  }

  function plain(start, end) {
    if (whole || end - start < 3 * KEPT_AROUND) return text.slice(start, end);
    const rest = button("elision", showAll, count(end - start - 2 * KEPT_AROUND, "more character"));
    rest.dataset.text = text.slice(start + KEPT_AROUND, end - KEPT_AROUND);
    return [text.slice(start, start + KEPT_AROUND), rest, text.slice(end - KEPT_AROUND, end)];
  }

  let done = 0;
  let nextHit = 0;
  function upTo(end) {
    const parts = [];
    while (done < end) {
      const [first, last] = hits[nextHit] ?? [end, end];
      const stop = Math.min(end, done < first ? first : last);
      parts.push(done < first ? plain(done, stop) : element("mark", "", text.slice(done, stop)));
      if (stop === last) nextHit++;
      done = stop;
    }
    return parts.flat();
  }

  for (const piece of line[1]) {
    const [part, mask, changed] = readPiece(piece);
    const span = element("span", changed ? "word" : mask && "noise", upTo(done + part.length));
    if (mask) noise.set(span, { mask, original: piece[0] });
    if (mask && part.trim()) span.tabIndex = 0;
    code.append(span);
  }
  return code;
}
