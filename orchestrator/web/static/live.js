// Live updates; see live.py.

import { replace } from "./keeping.js";

const sources = new Map();

export const announce = (text) => (document.getElementById("announcer").textContent = text);

export async function load(url, options) {
  const response = await fetch(url, options);
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

// Listens for the regions that are live now, and for no others.
export function watch() {
  for (const [id, source] of sources) {
    if (source.url.endsWith(document.getElementById(id)?.dataset.live)) continue;
    source.close();
    sources.delete(id);
  }
  for (const { id, dataset } of document.querySelectorAll("[data-live]")) {
    if (!sources.has(id)) sources.set(id, follow(id, dataset.live));
  }
}

function follow(id, path) {
  const source = new EventSource(path);
  let loading = false;
  let behind = false;
  source.onmessage = async () => {
    behind = true;
    if (loading) return;
    loading = true;
    try {
      while (behind && sources.get(id) === source) {
        behind = false;
        const { page } = await load(location.href);
        if (sources.get(id) === source) update(id, page);
      }
    } finally {
      loading = false;
    }
  };
  return source;
}

function update(id, page) {
  const fresh = page.getElementById(id);
  if (!fresh) return location.reload();
  for (const old of new Set([document.getElementById(id), ...document.querySelectorAll("[data-follows]")])) {
    const twin = page.getElementById(old.id);
    if (twin) replace(old, document.importNode(twin, true));
    else old.remove();
  }
  document.title = page.title;
  if (!fresh.dataset.live) announce(fresh.dataset.done ?? "Die Seite ist aktualisiert.");
  watch();
}
