// Results, with the facets beside them.

import { facet, get, request } from "../api.js";
import { counted, fill, h, notice, number, problem } from "../dom.js";
import { termFacet, VALUE_FACETS, valueFacet } from "../facets.js";
import { filterRow, filterTerms, otherSpellings } from "../filters.js";
import { paperList } from "../papers.js";
import { changed, filters, link, refine, termLink, withTerm } from "../state.js";
import { yearFacet } from "../years.js";

const PAGE_SIZE = 10;
const FACET_SIZE = 40;
const narrow = matchMedia("(max-width: 820px)");

export async function searchView(state) {
  const parameters = { size: PAGE_SIZE, facet_size: FACET_SIZE, order: state.get("order"), after: state.get("after") };
  const [results, entries, widened] = await Promise.all([
    get("search", parameters, filters()),
    filterTerms(),
    facetsWithoutOwnFilter(state),
  ]);
  const wanted = [...state.getAll("term"), ...state.getAll("any_term")];
  const chosen = new Set(wanted.map((term) => entries.get(term)?.key ?? term));
  const subject = [state.get("q"), ...wanted.map((term) => entries.get(term)?.label ?? term)].filter(Boolean);
  const title = [subject.join(", "), counted(results.total, "paper")].filter(Boolean).join(": ");
  if (!results.total) return { title, content: await noResults(state, entries, results.long_forms) };

  const facets = { ...results.facets, ...widened };
  // On a phone the facets fold away, unless one of their own switches has just been used.
  const side = h("details", { open: !narrow.matches || document.activeElement.matches("aside [id]") },
    h("summary.button", {}, "Narrow by term, year and more"),
    termFacet(facets.terms, chosen),
    yearFacet(facets.year),
    VALUE_FACETS.map((kind) => valueFacet(kind, facets[kind.name])),
  );
  const body = h("div.results", { id: "content", tabindex: -1 },
    h("div.heading", {}, h("h1", {}, counted(results.total, "paper")), exportButtons()),
    filterRow(entries),
    offers("Stands for", results.long_forms, state),
    termSummary(entries.get(state.getAll("term").at(-1))),
    paperList(results.hits, chosen, state.get("q") ?? ""),
    pager(state, results),
  );
  return { title, content: h("div.columns", {}, h("aside", { "aria-label": "Facets" }, side), body) };
}

narrow.addEventListener("change", () => {
  document.querySelector("aside details")?.toggleAttribute("open", !narrow.matches);
});

/** A facet that is in use is counted without its own filter, so that its other values can still be added. */
async function facetsWithoutOwnFilter(state) {
  const kinds = [["year", ["year_from", "year_to"]], ...VALUE_FACETS.map(({ name, filter }) => [name, [filter]])];
  const counting = kinds
    .filter(([, own]) => own.some((name) => state.has(name)))
    .map(async ([name, own]) => {
      const others = changed(filters(), Object.fromEntries(own.map((filter) => [filter, null])));
      return [name, await facet(name, others, { facet_size: FACET_SIZE })];
    });
  return Object.fromEntries(await Promise.all(counting));
}

/** Terms to search in place of what was typed. */
function offers(lead, terms, state) {
  const instead = (key) => (state.has("q") ? { q: null, ...withTerm("term", key) } : {
    term: [...state.getAll("term").slice(0, -1), key],
  });
  const chip = ({ key, label, count }) =>
    h("a.chip", { href: refine(instead(key)) }, label, h("span.count", {}, number(count)));
  return terms.length > 0 && h("div.chips.offers", {}, h("span", {}, lead), terms.map(chip));
}

function termSummary(entry) {
  if (!entry) return null;
  const others = otherSpellings(entry, 4);
  return h("a.summary", { href: termLink(entry.key) },
    h("span", {},
      h("strong", {}, entry.label),
      others && h("span.also", {}, `also ${others}`),
    ),
    h("span.onward", {}, "Trend, contexts and related terms"),
  );
}

async function noResults(state, entries, longForms) {
  if (!filters().size) {
    const add = h("a.button.primary", { href: link({ view: "upload" }) }, "Add an export file");
    const paste = h("a.button", { href: link({ view: "tag" }) }, "Tag a text");
    const text = "Add a file from Scopus, PubMed, Web of Science or a reference manager, or run “termdex index FILE”.";
    return notice("No papers yet", text, add, paste);
  }
  const typed = state.get("q") ?? state.getAll("term").find((term) => !entries.get(term)) ?? "";
  // A slip of the finger is most often near the end, so the start of the text still finds the term.
  const prefix = [...typed.replaceAll('"', "")].slice(0, Math.max(4, typed.length / 2)).join("").trim();
  const near = longForms.length || !prefix ? longForms : await get("suggest", { prefix, size: 6 });
  const text = filters().size > 1 ? "No paper meets all of these at once. Take one off:" : "Try other or fewer words.";
  return notice("No papers match", text, filterRow(entries), offers("Did you mean", near, state));
}

function exportButtons() {
  const outcome = h("span");
  const button = (format) => {
    const onclick = async ({ target }) => {
      fill(outcome);
      target.disabled = true;
      try {
        // A plain link could not carry the token.
        const file = await (await request(`export?${changed(filters(), { format })}`)).blob();
        const href = URL.createObjectURL(file);
        h("a", { href, download: `papers.${format}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } catch (error) {
        fill(outcome, problem(error));
      }
      target.disabled = false;
    };
    const name = format.toUpperCase();
    return h("button.button", { onclick, "aria-label": `Export as ${name}` }, name);
  };
  return h("div.actions", {}, outcome, h("span.muted", {}, "Export"), button("csv"), button("ris"));
}

function pager(state, { total, hits, next }) {
  const skipped = Number(state.get("skipped")) || 0;
  const end = skipped + hits.length;
  // Cursors only lead forward, so the way back is the browser's history.
  const back = history.state?.inPage
    ? h("button.button", { onclick: () => history.back() }, "Previous")
    : h("a.button", { href: refine({}) }, "First page");
  return total > hits.length && h("nav.pager", { "aria-label": "Pages" },
    h("span", {}, state.has("after") && back),
    h("span.muted", {}, `${number(skipped + 1)}–${number(end)} of ${number(total)}`),
    h("span", {}, next && end < total && h("a.button", { href: refine({ after: next, skipped: end }) }, "Next")),
  );
}
