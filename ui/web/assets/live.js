// Keeps the page current by fetching it again, and steps through a trace with the arrow keys.
"use strict";

let etag = "";
let pressed = false; // replacing a link under a pressed button would lose the click

async function refresh() {
  const response = await fetch(location.href, { headers: { "If-None-Match": etag } });
  if (response.status === 304) return;
  if (!response.headers.has("ETag")) throw new Error("not this shell's page");
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (pressed) return;
  etag = response.headers.get("ETag");
  const main = document.querySelector("main");
  if (main.isEqualNode(fresh)) return;
  const left = main.querySelector(".scroll")?.scrollLeft ?? 0;
  main.replaceWith(fresh);
  fresh.querySelector(".scroll")?.scrollTo(left, 0);
}

async function follow() {
  if (!document.hidden) {
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(follow, 500);
}
follow();

for (const type of ["pointerdown", "pointerup", "pointercancel", "pointermove"]) {
  addEventListener(type, (event) => (pressed = event.buttons !== 0));
}

addEventListener("keydown", (event) => {
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (rel && !event.altKey && !event.ctrlKey && !event.metaKey) document.querySelector(`a[rel=${rel}]`)?.click();
});
