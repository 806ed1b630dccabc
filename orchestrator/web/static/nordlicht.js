// Comforts only: every page works without JavaScript.

import { announce, watch } from "./live.js";

watch();

// A form is sent once. `disabled` would drop the button's value and the keyboard's place.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

// A link with data-copy puts what it points to on the clipboard.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-copy]");
  if (!link || !navigator.clipboard) return;
  event.preventDefault();
  link.textContent = "Wird geprüft …";
  const text = fetch(link.href).then(async (response) => {
    // Anything else is a page that the clerk must see first.
    if (!response.headers.get("content-type").startsWith("text/plain")) throw new Error();
    return new Blob([await response.text()], { type: "text/plain" });
  });
  try {
    // Safari allows the write only within the click, so it gets the promise, not the text.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    announce((link.textContent = "Kopiert"));
  } catch {
    location.assign(link.href);
  }
});

// A file dropped anywhere on a form goes into the form's file field.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const field = event.target.closest?.("form")?.querySelector("[type=file]");
    if (!field || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    field.form.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    const chosen = new DataTransfer();
    const dropped = [...event.dataTransfer.files];
    for (const file of field.multiple ? dropped : dropped.slice(0, 1)) chosen.items.add(file);
    field.files = chosen.files;
    announce(`Gewählt: ${[...field.files].map((file) => file.name).join(", ")}`);
  });
}
