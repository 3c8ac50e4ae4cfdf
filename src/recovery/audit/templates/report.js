"use strict";
const filter = document.getElementById("filter");
const holds = (element, words) => {
  const text = element.textContent.toLowerCase();
  return words.every((word) => text.includes(word));
};

filter?.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const group of document.querySelectorAll(".group")) {
    const isWanted = holds(group.querySelector("h3"), words);
    const before = shown;
    for (const entry of group.querySelectorAll(".entry")) {
      entry.hidden = !isWanted && !holds(entry, words);
      shown += entry.hidden ? 0 : 1;
    }
    group.hidden = !isWanted && shown === before;
    // A match must not hide in a folded group.
    const fold = group.querySelector("details.rows");
    if (fold) fold.open = words.length > 0 || fold.classList.contains("short");
  }
  document.getElementById("matches").textContent = words.length ? `${shown} shown` : "";
});

// A link in the summary unfolds what it leads to.
const unfoldTarget = () => {
  const fold = document.querySelector(".group:target details.rows");
  if (fold) fold.open = true;
};
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

// Paper cannot be unfolded.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open])")];
  unfolded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
