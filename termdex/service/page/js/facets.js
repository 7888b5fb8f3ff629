// The lists beside the results.

import { counted, fill, h, languageName, number, section } from "./dom.js";
import { current, refine, termLink, toggle, withTerm } from "./state.js";

/** Each facet besides terms and years: its name in the answer, its filter and its heading. */
export const VALUE_FACETS = [
  { name: "categories", filter: "category", title: "Category" },
  { name: "venue", filter: "venue", title: "Venue" },
  { name: "authors", filter: "author", title: "Author" },
  { name: "language", filter: "language", title: "Language", label: languageName },
];

const TERMS_SHOWN = 14;

// Lists that the reader has unfolded stay so from one search to the next.
const unfolded = new Set();

function folded(name, rows, shown) {
  const list = h("ul.facet");
  const unfold = () => {
    unfolded.add(name);
    fill(list, rows).children[shown].querySelector("a").focus();
  };
  if (unfolded.has(name) || rows.length <= shown + 1) return fill(list, rows);
  const more = h("button.plain", { onclick: unfold }, `Show ${rows.length - shown} more`);
  return fill(list, rows.slice(0, shown), h("li.more", {}, more));
}

/** Rows of label, bar and count. `attributes` gives each row's link, `extras` what follows it. */
export function countRows(values, attributes, extras = () => null) {
  // Scaled to the rows that show at first, so that a frequent value far down does not flatten their bars.
  const most = Math.max(...values.slice(0, TERMS_SHOWN).map((value) => value.count));
  return values.map((value) =>
    h("li", {},
      h("a.value", { share: value.count / most, title: `${value.label}: ${counted(value.count, "paper")}`,
        ...attributes(value) },
        h("span.label", {}, value.label),
        h("span.count", {}, number(value.count)),
      ),
      extras(value),
    ),
  );
}

export function termFacet(values, chosen) {
  const order = current().get("order") ?? "distinctive";
  const ordering = (name, text, title) =>
    h("a", { href: refine({ order: name }), "aria-current": String(order === name), id: `order-${name}`, title }, text);
  const action = (kind, href, title) => h(`a.action.${kind}`, { href, title, "aria-label": title });
  const rows = countRows(
    values.filter(({ key }) => !chosen.has(key)),
    ({ key }) => ({ href: refine(withTerm("term", key)) }),
    ({ key, label }) => [
      action("exclude", refine(withTerm("not_term", key)), `Exclude ${label}`),
      action("about", termLink(key), `About ${label}`),
    ],
  );
  return rows.length > 0 && h("section.terms", {},
    h("div.heading", {},
      h("h2", {}, "Terms"),
      h("div.switch", {},
        ordering("distinctive", "Distinctive", "Terms that set these papers apart from the collection"),
        ordering("count", "Frequent", "Terms that the most papers have"),
      ),
    ),
    folded("terms", rows, TERMS_SHOWN),
  );
}

export function valueFacet({ name, filter, title, label = String }, values) {
  const state = current();
  // A facet with one value cannot narrow anything.
  if (values.length < 2 && !state.has(filter)) return null;
  const rows = countRows(
    values.map((value) => ({ ...value, label: label(value.label) })),
    ({ key }) => ({
      href: toggle(filter, key),
      "aria-current": String(state.has(filter, key)),
      id: `${filter}-${key}`,
    }),
  );
  return section(title, folded(name, rows, 5));
}
