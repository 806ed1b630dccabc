// Replacing part of a page without losing what was typed, what is open, the focus or the place.

const CONTROLS = "input:not([type=hidden]), select, textarea, button, summary, a[href]";
export const RUN = /\/runs\/\w+/;

// What was typed and not yet saved. It outlives a page that lacks the field.
export const drafts = new Map();

// These names hold across runs, though each run has addresses of its own.
export function formKey(form) {
  const hidden = [...form.querySelectorAll("[type=hidden]:not([name=csrf], [name=run])")];
  return [form.getAttribute("action").replace(RUN, ""), ...hidden.map((each) => each.value), ""].join("|");
}

export function keyOf(control) {
  if (control.form) return formKey(control.form) + control.name + (control.matches("button") ? control.value : "");
  return `${control.closest("[id]")?.id}|${control.getAttribute("href")?.replace(RUN, "")}`;
}

export const find = (key) => [...document.querySelectorAll(CONTROLS)].find((each) => keyOf(each) === key);

const property = (field) => ({ checkbox: "checked", file: "files" })[field.type] ?? "value";

document.addEventListener("input", ({ target: field }) => {
  if (!field.form) return;
  const untouched = property(field) === "value" && field.value === field.defaultValue;
  if (untouched) drafts.delete(keyOf(field));
  else drafts.set(keyOf(field), field[property(field)]);
});

export function refill(region) {
  for (const field of region.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    if (field.form && drafts.has(keyOf(field))) field[property(field)] = drafts.get(keyOf(field));
  }
}

export function replace(old, fresh) {
  const restores = [keepFocus(old), keepPlace(old)];
  const kept = [...old.querySelectorAll("[id]")].filter((each) => each.open || each.scrollTop);
  const states = kept.map(({ id, open, scrollTop }) => [id, open ? { open } : { scrollTop }]);
  old.replaceWith(fresh);
  for (const [id, state] of states) Object.assign(document.getElementById(id) ?? {}, state);
  refill(fresh);
  for (const restore of restores) restore?.();
}

function keepFocus(region) {
  const focused = document.activeElement;
  if (!region.contains(focused)) return;
  const { id, selectionStart, selectionEnd, scrollTop } = focused;
  const key = keyOf(focused);
  // If it is gone, whatever moves into its place takes over: the next request's button, say.
  const list = focused.closest(".list[id], section[id]") ?? region;
  const usable = (within) => [...within.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility?.() ?? true);
  const index = usable(list).indexOf(focused);
  return () => {
    const same = document.getElementById(id) ?? find(key);
    const peers = usable(document.getElementById(list.id) ?? document.getElementById(region.id));
    (same ?? peers[index] ?? peers.at(-1))?.focus({ preventScroll: true });
    if (same && selectionStart != null) Object.assign(same, { selectionStart, selectionEnd, scrollTop });
  };
}

// The card being worked on stays where it is on the screen, even if those above it grow.
function keepPlace(region) {
  const top = (card) => card.getBoundingClientRect().top;
  const inView = (card) => card.getBoundingClientRect().bottom > 0 && top(card) < innerHeight;
  const cards = [...region.querySelectorAll(".card[id]")].filter(inView);
  const anchor = cards.find((card) => card.contains(document.activeElement)) ?? (scrollY && cards[0]);
  const [y, was] = [scrollY, anchor && top(anchor)];
  return () => {
    const same = anchor && document.getElementById(anchor.id);
    scrollTo(scrollX, same ? scrollY + top(same) - was : y);
  };
}
