// The row of filters in force, each of which can be taken off.

import { lookUp } from "./api.js";
import { h } from "./dom.js";
import { VALUE_FACETS } from "./facets.js";
import { changed, current, filters, link, termLink } from "./state.js";

const TERM_FILTERS = { term: "", any_term: "or ", not_term: "not " };

/** The glossary entry of each term in the address, which may have it in any spelling. */
export async function filterTerms() {
  const spellings = Object.keys(TERM_FILTERS).flatMap((name) => current().getAll(name));
  return new Map(await Promise.all(spellings.map(async (spelling) => [spelling, await lookUp(spelling)])));
}

/** A term's abbreviations and other spellings, without those that differ only in case. */
export function otherSpellings({ label, abbreviations, variants }, most) {
  const all = [label, ...abbreviations, ...variants];
  const first = (spelling) => all.findIndex((other) => other.toLowerCase() === spelling.toLowerCase());
  return all.filter((spelling, place) => first(spelling) === place).slice(1, most + 1).join(" · ");
}

export function filterRow(entries) {
  const state = changed(current(), { after: null, skipped: null });
  const chip = (kind, text, changes, href) =>
    h(`li.filter.${kind}`, {},
      href ? h("a", { href, title: "About this term" }, text) : h("span", {}, text),
      h("a.remove", { href: link(changes, state), "aria-label": `Remove ${text}` }),
    );
  const each = (name, text, href = () => null) =>
    state.getAll(name).map((value) =>
      chip(name, text(value), { [name]: state.getAll(name).filter((other) => other !== value) }, href(value)),
    );
  const [from, to] = [state.get("year_from"), state.get("year_to")];
  const years = from && to ? [...new Set([from, to])].join("–") : from ? `from ${from}` : to && `up to ${to}`;
  const chips = [
    each("q", (text) => `Words: ${text}`),
    Object.entries(TERM_FILTERS).map(([name, prefix]) =>
      each(name, (term) => prefix + (entries.get(term)?.label ?? term), (term) => entries.get(term) && termLink(term)),
    ),
    years && chip("years", years, { year_from: null, year_to: null }),
    VALUE_FACETS.map(({ filter, label = String }) => each(filter, label)),
  ];
  const clear = h("li", {}, h("a.aside", { href: link({ view: state.get("view") }) }, "Clear all"));
  return filters().size > 0 && h("ul.filters", { "aria-label": "Filters" }, chips, filters().size > 1 && clear);
}
