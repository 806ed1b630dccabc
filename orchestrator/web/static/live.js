// Live updates; see live.py.

import { replace } from "./keeping.js";

const sources = new Map();

export const announce = (text) => (document.getElementById("announcer").textContent = text);

export async function load(url, options) {
  const response = await fetch(url, options);
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

document.addEventListener("visibilitychange", watch);

// Listens for the regions that are live now, and for no others. A tab in the background rests.
export function watch() {
  for (const [id, source] of sources) {
    if (!document.hidden && source.url.endsWith(document.getElementById(id)?.dataset.live)) continue;
    source.close();
    sources.delete(id);
  }
  if (document.hidden) return;
  for (const { id, dataset } of document.querySelectorAll("[data-live]")) {
    if (!sources.has(id)) sources.set(id, follow(id, dataset.live));
  }
}

function follow(id, path) {
  const source = new EventSource(path);
  let loading = false;
  // A message that is passed over comes again.
  source.onmessage = async ({ data }) => {
    if (loading || data === document.getElementById(id)?.dataset.seen) return;
    loading = true;
    try {
      const { page } = await load(location.href);
      // A button that is replaced while it is held down would lose its click.
      if (sources.get(id) === source && !document.querySelector("main :active")) update(id, page);
    } finally {
      loading = false;
    }
  };
  // A browser gives up on an error page, such as a proxy's while the service restarts.
  source.onerror = () => {
    if (source.readyState !== EventSource.CLOSED) return;
    sources.delete(id);
    setTimeout(watch, 5000);
  };
  return source;
}

function update(id, page) {
  const fresh = page.getElementById(id);
  if (!fresh) return location.reload();
  const { done } = fresh.dataset;
  const ended = !fresh.dataset.live || done !== document.getElementById(id).dataset.done;
  for (const old of new Set([document.getElementById(id), ...document.querySelectorAll("[data-follows]")])) {
    const twin = page.getElementById(old.id);
    if (twin) replace(old, document.importNode(twin, true));
    else old.remove();
  }
  document.title = page.title;
  if (ended) announce(done ?? "Die Seite ist aktualisiert.");
  watch();
}
