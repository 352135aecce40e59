// The rule of the masked value that the pointer or the keyboard is on.

function explainNoise(target, x) {
  const tip = byId("tip");
  const span = target?.closest("code > span");
  tip.hidden = !noise.has(span);
  if (tip.hidden) return;
  const { mask, original } = noise.get(span);
  tip.replaceChildren(
    element("b", "", mask.rule || "noise"),
    element("code", "", `${original.slice(0, KEPT_AROUND)} → ${mask.placeholder || "(nothing)"}`),
    element("p", "", mask.why),
  );
  span.setAttribute("aria-describedby", tip.id);
  const { top, bottom, left } = span.getBoundingClientRect();
  const fitsBelow = bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.top = `${fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6}px`;
  tip.style.left = `${Math.max(8, Math.min(x ?? left, innerWidth - tip.offsetWidth - 24))}px`;
}

const explainFocus = () => explainNoise(document.querySelector(":focus-visible"));

document.body.addEventListener("mousemove", ({ target, clientX }) => explainNoise(target, clientX - 24));
addEventListener("focusin", explainFocus);
addEventListener("scroll", explainFocus);
