// The search box: Enter searches the words, and the list below offers terms.

import { get } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { go, refine, withTerm } from "./state.js";

const form = document.getElementById("search");
const list = document.getElementById("suggestions");
export const searchBox = form.elements.q;

let terms = [];
let active = -1;
let latest = 0;

function show(offered) {
  // Whatever answer is still on its way is now out of date.
  latest++;
  terms = offered;
  fill(list, terms.map(option));
  list.hidden = !terms.length;
  searchBox.setAttribute("aria-expanded", !list.hidden);
  activate(-1);
}

function option(term, place) {
  const { label } = term;
  const typed = searchBox.value.trim().toLowerCase();
  const at = label.toLowerCase().indexOf(typed);
  const end = at + typed.length;
  const shown = at < 0 ? label : [label.slice(0, at), h("b", {}, label.slice(at, end)), label.slice(end)];
  return h("li", { role: "option", id: `suggestion-${place}`, onclick: () => choose(term) },
    h("span.label", {}, shown),
    h("span.count", {}, counted(term.count, "paper")),
  );
}

function activate(place) {
  active = place;
  [...list.children].forEach((item, other) => item.setAttribute("aria-selected", other === place));
  searchBox.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
}

function choose(term) {
  show([]);
  searchBox.value = "";
  go(refine({ q: null, ...withTerm("term", term.key) }));
}

searchBox.addEventListener("input", async () => {
  const prefix = searchBox.value.trim();
  const turn = ++latest;
  // If the service fails here, so will the search, which has room to say why.
  const offered = prefix ? await get("suggest", { prefix, size: 8 }).catch(() => []) : [];
  if (turn === latest) show(offered);
});

searchBox.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (list.hidden || event.isComposing || !(step || event.key === "Escape")) return;
  event.preventDefault();
  // The box itself, at -1, is one of the stops.
  if (step) activate(((active + step + terms.length + 2) % (terms.length + 1)) - 1);
  else show([]);
});

searchBox.addEventListener("blur", () => show([]));
list.addEventListener("mousedown", (event) => event.preventDefault());

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (active >= 0) return choose(terms[active]);
  show([]);
  go(refine({ q: searchBox.value.trim() }));
});
