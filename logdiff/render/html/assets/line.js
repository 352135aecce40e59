// One line of a log: its noise, its changed words and what the search found in it.

const LONG_LINE = 3000;
const KEPT_AROUND = 200;
const noise = new WeakMap(); // for the element of each masked value, its mask and its original text

function drawLine(line, whole = false) {
  const text = textOf(line);
  const hits = view.query ? [...text.matchAll(view.query)].map((hit) => [hit.index, hit.index + hit[0].length]) : [];
  const code = element("code");
  const showAll = () => code.replaceWith(drawLine(line, true));

  function plain(start, end) {
    if (whole || text.length < LONG_LINE || end - start < 3 * KEPT_AROUND) return text.slice(start, end);
    const rest = button("elision", showAll, count(end - start - 2 * KEPT_AROUND, "more character"));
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
    code.append(span);
  }
  return code;
}

function explainNoise({ target, clientX }) {
  const tip = byId("tip");
  const span = target.closest("code > span");
  tip.hidden = !noise.has(span);
  if (tip.hidden) return;
  const { mask, original } = noise.get(span);
  tip.replaceChildren(
    element("b", "", mask.rule || "noise"),
    element("code", "", `${original.slice(0, KEPT_AROUND)} → ${mask.placeholder || "(nothing)"}`),
    element("p", "", mask.why),
  );
  const { top, bottom } = span.getBoundingClientRect();
  const fitsBelow = bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.top = `${fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6}px`;
  tip.style.left = `${Math.max(8, Math.min(clientX - 24, innerWidth - tip.offsetWidth - 24))}px`;
}
