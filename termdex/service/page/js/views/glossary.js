// The terms of the collection, or of the present search, as a table.

import { get } from "../api.js";
import { h, notice, number } from "../dom.js";
import { filterRow, filterTerms, otherSpellings } from "../filters.js";
import { formulasIn, highlight, wordsIn } from "../highlight.js";
import { filters, link, termLink } from "../state.js";

export async function glossaryView(state) {
  const order = state.get("order") ?? "distinctive";
  const [entries, filtered] = await Promise.all([get("terms", { size: 100, order }, filters()), filterTerms()]);
  if (!entries.length) {
    const back = h("a.button", { href: "./" }, "Show all papers");
    const content = notice("No terms here", "Terms come from the papers that match.", filterRow(filtered), back);
    return { title: "Glossary", content };
  }
  const ordering = (name, text) =>
    h("a", { href: link({ order: name }, state), "aria-current": String(order === name), id: `order-${name}` }, text);
  const row = ({ key, count, example, ...entry }) =>
    h("tr", {},
      h("th", { scope: "row" },
        h("a", { href: termLink(key) }, entry.label),
        h("div.also", {}, otherSpellings(entry, 3)),
      ),
      h("td.count", {}, h("a", { href: link({ term: [...state.getAll("term"), key] }, filters()) }, number(count))),
      h("td.example", {}, highlight([...example], [...formulasIn(example), ...wordsIn(example, entry.label)])),
    );
  const content = h("div.sheet", {},
    h("div.heading", {},
      h("h1.display", {}, "Glossary"),
      h("div.switch", {}, ordering("distinctive", "Distinctive"), ordering("count", "Frequent")),
    ),
    filterRow(filtered),
    h("table.glossary", {},
      h("thead", {}, h("tr", {}, h("th", {}, "Term"), h("th.count", {}, "Papers"), h("th.example", {}, "Example"))),
      h("tbody", {}, entries.map(row)),
    ),
  );
  return { title: "Glossary", content };
}
