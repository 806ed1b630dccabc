// On a case, forms are saved in place, and the offers open beside it.

import { RUN, drafts, find, formKey, keyOf, refill, replace } from "./keeping.js";
import { announce, load, watch } from "./live.js";

const byId = (id) => document.getElementById(id);
const drawer = document.body.appendChild(document.createElement("dialog"));
const waiting = new Set();
let queue = Promise.resolve();
let opener;

// Each save makes a run that the next must start from, so quick clicks take turns.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!submitter || form.method !== "post" || !form.closest("#case, #picker")) return;
  event.preventDefault();
  if (form.closest("[data-urgent]")) return void post(form, submitter).catch(unreachable);
  const key = keyOf(submitter);
  if (waiting.has(key)) return;
  waiting.add(key);
  form.ariaBusy = "true";
  queue = queue
    .then(() => save(find(key) ?? (form.closest("#picker") && submitter)))
    .catch(unreachable)
    .finally(() => {
      waiting.delete(key);
      form.ariaBusy = null;
    });
}, { capture: true });

function post(form, button) {
  const data = new FormData(form, button);
  const body = form.enctype.startsWith("multipart") ? data : new URLSearchParams(data);
  // The picker was loaded for an earlier run, and stays open over later ones.
  return load(form.action.replace(RUN, byId("case").dataset.run), { method: "POST", body });
}

async function save(button) {
  if (!button) return;
  const sent = [...drafts].filter(([key]) => key.startsWith(formKey(button.form)));
  const once = button.closest("[data-once]");
  let { response, page } = await post(button.form, button);
  if (response.ok) {
    for (const [key, value] of sent) if (drafts.get(key) === value) drafts.delete(key);
    if (once?.isConnected) close();
    if (button.closest("#picker")) drawer.querySelector("[role=alert]")?.remove();
  }
  // While a run takes its time, the page stays as it is, and the clerk can go on typing.
  while (page.getElementById("case")?.dataset.live) {
    replace(byId("status"), page.getElementById("status"));
    await new Promise((resolve) => setTimeout(resolve, 500));
    ({ response, page } = await load(byId("case").dataset.path));
  }
  show(response, page);
}

function show(response, page) {
  const fresh = page.getElementById("case");
  const alert = page.querySelector("[role=alert]");
  if (fresh) {
    replace(byId("case"), fresh);
    history.replaceState(null, "", fresh.dataset.path);
    document.title = page.title;
    announce(byId("status").innerText);
    watch();
  } else if (page.getElementById("picker")) {
    drawer.replaceChildren(page.getElementById("picker"));
    refill(drawer);
    drawer.show();
    byId("picker").focus({ preventScroll: true });
  } else if (response.ok && !response.url.includes("/login")) {
    return location.assign(response.url);
  } else {
    return complain(alert?.textContent ?? "Die Sitzung ist abgelaufen. Bitte melden Sie sich neu an.");
  }
  if (alert && !alert.closest("#status")) alert.scrollIntoView({ block: "nearest" });
}

function complain(text) {
  byId("status").querySelector("[role=alert]")?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
  notice.setAttribute("role", "alert");
  byId("status").append(notice);
}

const unreachable = () => complain("Nordlicht antwortet nicht. Ihre Eingaben stehen noch auf der Seite.");

function close() {
  const inside = drawer.contains(document.activeElement);
  drawer.close();
  drawer.replaceChildren();
  if (inside) find(opener)?.focus({ preventScroll: true });
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-pick], a[data-close]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link.matches("[data-close]")) return close();
  if (!drawer.contains(link)) opener = keyOf(link);
  link.ariaBusy = "true";
  await load(link.href.replace(RUN, byId("case").dataset.run)).then(({ response, page }) => show(response, page), unreachable);
  link.ariaBusy = null;
});
document.addEventListener("keydown", (event) => event.key === "Escape" && drawer.open && close());

// The server says how long a step has taken so far. Between its answers, the page counts on.
const began = new WeakMap();
setInterval(() => {
  for (const each of document.querySelectorAll("[data-seconds]")) {
    if (!began.has(each)) began.set(each, Date.now() - each.dataset.seconds * 1000);
    each.textContent = Math.floor((Date.now() - began.get(each)) / 1000);
  }
}, 250);
