"use strict";
// A `.row` is what the filter shows or hides. A `.group` is shown if one of its rows is.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filter = document.getElementById("filter");
const matches = document.getElementById("matches");
const marked = new Set();
const unfolded = new Set();
const hidden = new Set();
let rows, hideable, folds, batches, pattern;
let found = [];
let wanted = new Set();

// This is done on entering the filter, so that the first letter is answered as quickly as the rest.
const readRows = () => {
  rows ??= all(".row").map((row) => [row, row.textContent.toLowerCase()]);
  hideable ??= all(".row:not(.title), .group");
  folds ??= all("details.group:not(.work)");
  batches ??= all(".batch");
};

const unfold = (details) => {
  if (!details.open) unfolded.add(details);
  details.open = true;
};

const mark = (row) => {
  if (marked.has(row) || !pattern) return;
  marked.add(row);
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const parts = text.data.split(pattern);
    if (parts.length === 1) continue;
    const fold = text.parentElement.closest("details");
    if (row.contains(fold)) unfold(fold);
    const asMark = (part) => Object.assign(document.createElement("mark"), { textContent: part });
    const pieces = document.createDocumentFragment();
    parts.forEach((part, place) => pieces.append(place % 2 ? asMark(part) : part));
    text.replaceWith(pieces);
  }
};

// Doing this for thousands of rows takes seconds, so it is done as they near the screen.
const reveal = (batch) => {
  nearScreen.unobserve(batch);
  all("details.group:not([hidden])", batch).forEach(unfold);
  const own = all(".row", batch).filter((row) => wanted.has(row));
  own.slice(0, 10).forEach(mark);
  own.slice(10).forEach((row) => nearScreen.observe(row));
};
const nearScreen = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting && pattern) (target.matches(".row") ? mark : reveal)(target);
    }
  },
  { rootMargin: "25%" },
);

const reset = () => {
  nearScreen.disconnect();
  for (const row of marked) {
    all("mark", row).forEach((one) => one.replaceWith(one.textContent));
    row.normalize();
  }
  unfolded.forEach((details) => (details.open = false));
  marked.clear();
  unfolded.clear();
};

const applyFilter = () => {
  reset();
  readRows();
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const literal = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  pattern = words.length ? new RegExp(`(${literal.join("|")})`, "i") : null;
  const person = document.querySelector(".chosen");
  const apart = new Set(person ? [] : all(".alone").flatMap((view) => all(".row", view)));
  const isInView = (row) => (person ? person.contains(row) : !apart.has(row));
  wanted = new Set();
  found = [];
  for (const [row, text] of pattern ? rows : []) {
    if (!words.every((word) => text.includes(word)) || !isInView(row)) continue;
    found.push(row);
    for (let at = row; at && !wanted.has(at); at = at.parentElement) wanted.add(at);
  }
  for (const element of hideable) {
    const isHidden = Boolean(pattern) && !wanted.has(element);
    if (hidden.has(element) === isHidden) continue;
    element.hidden = isHidden;
    if (isHidden) hidden.add(element);
    else hidden.delete(element);
  }
  folds.filter((one) => wanted.has(one)).forEach(unfold);
  const shown = batches.filter((one) => wanted.has(one));
  shown.slice(0, 2).forEach(reveal);
  shown.slice(2).forEach((batch) => nearScreen.observe(batch));
  document.body.classList.toggle("filtered", Boolean(pattern));
  const count = `${found.length.toLocaleString("en")} ${found.length === 1 ? "match" : "matches"}`;
  matches.textContent = pattern ? `Filtered: ${count} for “${filter.value.trim()}”. The rest is hidden.` : "";
};

// A link always arrives: it ends the filter, turns to its person's view and unfolds its target.
const arrive = () => {
  if (pattern) {
    filter.value = "";
    applyFilter();
  }
  const target = document.getElementById(location.hash.slice(1));
  const chosen = target?.closest(".person");
  const view = `#${chosen?.id ?? "everyone"}`;
  all(".person").forEach((person) => person.classList.toggle("chosen", person === chosen));
  document.querySelector("main").classList.toggle("viewing-one", Boolean(chosen));
  all("nav a").forEach((link) => (link.ariaCurrent = link.hash === view ? "page" : null));
  const work = target?.closest(".work");
  if (work) {
    work.open = true;
    work.scrollIntoView();
    work.firstElementChild.focus({ preventScroll: true });
  } else if (target) {
    scrollTo(0, 0);
  }
};

if (filter) {
  filter.hidden = false;
  filter.addEventListener("focus", readRows);
  filter.addEventListener("input", applyFilter);
  addEventListener("hashchange", arrive);
  // A link to the place that the address already names changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest('a[href^="#"]')?.hash === location.hash) setTimeout(arrive);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === filter) return;
    event.preventDefault();
    filter.focus();
  });
  arrive();
}

// Paper cannot be unfolded.
let forPaper = [];
addEventListener("beforeprint", () => {
  found.forEach(mark);
  forPaper = all("details:not([open], .notifications)");
  forPaper.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => forPaper.forEach((details) => (details.open = false)));
