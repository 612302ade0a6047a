// Shows an element's title at once, and by keyboard and touch too.
const tip = Object.assign(document.createElement("div"), { id: "tip", role: "tooltip", hidden: true });
document.body.append(tip);
let owner = null;

export function hideTip() {
  if (!owner) return;
  owner.title = tip.textContent;
  owner.removeAttribute("aria-describedby");
  owner = null;
  tip.hidden = true;
}

function show({ target }) {
  if (owner?.contains(target)) return;
  hideTip();
  const element = target.closest?.(".report [title]");
  if (!element?.title) return;
  owner = element;
  tip.textContent = owner.title;
  // Held here meanwhile, or the browser would show it a second time.
  owner.removeAttribute("title");
  owner.setAttribute("aria-describedby", tip.id);
  tip.hidden = false;
  place();
}

function place() {
  if (!owner) return;
  const box = owner.getBoundingClientRect();
  const widest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = box.top - tip.offsetHeight - 6;
  tip.style.left = `${Math.max(8, Math.min(box.left + (box.width - tip.offsetWidth) / 2, widest))}px`;
  tip.style.top = `${above > 8 ? above : box.bottom + 6}px`;
}

addEventListener("pointerover", show);
addEventListener("focusin", show);
addEventListener("scroll", place, { capture: true, passive: true });
addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
