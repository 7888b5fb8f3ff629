// Shows the view that the address names, and keeps links, keys and history in step with it.

import { get, useToken } from "./api.js";
import { searchBox } from "./autocomplete.js";
import { announce, fill } from "./dom.js";
import { current, filters, go, link, refine, withTerm } from "./state.js";
import { errorView, tokenView } from "./views/errors.js";
import { glossaryView } from "./views/glossary.js";
import { paperView } from "./views/paper.js";
import { searchView } from "./views/search.js";
import { tagView } from "./views/tag.js";
import { termView } from "./views/term.js";
import { uploadView } from "./views/upload.js";

const needingAccess = (view) => async (state) => {
  const service = await get("status");
  return service.full_access ? view(state, service) : tokenView();
};

const VIEWS = new Map([
  ["search", searchView],
  ["term", termView],
  ["paper", paperView],
  ["glossary", glossaryView],
  ["tag", needingAccess(tagView)],
  ["upload", needingAccess(uploadView)],
]);

const main = document.querySelector("main");
let latest = 0;

async function render() {
  takeToken();
  const turn = ++latest;
  const state = current();
  const name = VIEWS.has(state.get("view")) ? state.get("view") : "search";
  searchBox.value = state.get("q") ?? "";
  for (const tab of document.querySelectorAll(".top nav a")) {
    tab.setAttribute("aria-current", tab.dataset.view === name && "page");
    if (["search", "glossary"].includes(tab.dataset.view)) {
      tab.href = link({ view: tab.dataset.view === "search" ? null : tab.dataset.view }, filters());
    }
  }
  main.setAttribute("aria-busy", true);
  const { title, content } = await VIEWS.get(name)(state).catch(errorView);
  if (turn !== latest) return;

  const focused = main.contains(document.activeElement) && document.activeElement;
  fill(main, content).setAttribute("aria-busy", false);
  document.title = `${title} · termdex`;
  announce(title);
  const again = focused && (document.getElementById(focused.id) ?? main.querySelector("#content") ?? main);
  (main.querySelector("[autofocus]") ?? (again || null))?.focus({ preventScroll: true });
  // A facet's own control stays under the pointer; anything else starts a new page.
  if (!again || !again.closest("aside")) scrollTo(0, history.state?.scroll ?? 0);
}

/** A link can carry the token after a `#`, which browsers do not send. It is taken out of the address at once. */
function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  useToken(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token"));
  history.replaceState(null, "", location.pathname + location.search);
}

document.addEventListener("click", (event) => {
  if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  const anchor = event.target.closest("a[href]");
  const mention = event.target.closest("mark[data-term]");
  if (anchor?.matches(".skip")) {
    event.preventDefault();
    (main.querySelector("#content") ?? main).focus();
  } else if (anchor?.origin === location.origin && anchor.pathname === location.pathname) {
    event.preventDefault();
    go(anchor.href);
  } else if (!anchor && mention && getSelection().isCollapsed) {
    go(refine(withTerm("term", mention.dataset.term)));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.metaKey || event.ctrlKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (event.key === "/") {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (step) {
    const papers = [...main.querySelectorAll(".papers article")];
    const next = papers[papers.indexOf(document.activeElement.closest("article")) + step];
    next?.querySelector("h3 a").focus();
    next?.scrollIntoView({ block: "nearest" });
  }
});

// The browser would restore the position before the view has arrived.
history.scrollRestoration = "manual";
addEventListener("scrollend", () => {
  if (main.getAttribute("aria-busy") === "false") history.replaceState({ ...history.state, scroll: scrollY }, "");
});
addEventListener("popstate", render);
addEventListener("navigated", render);
render();
