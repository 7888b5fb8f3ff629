// One term: its spellings, its trend, its mentions in context and the terms around it.

import { facet, get, lookUp } from "../api.js";
import { counted, h, notice, section } from "../dom.js";
import { countRows } from "../facets.js";
import { mentionsIn } from "../highlight.js";
import { titleOf } from "../papers.js";
import { link, paperLink, termLink } from "../state.js";
import { bins, chart } from "../years.js";

const CONTEXT_LENGTH = 90;

export async function termView(state) {
  const typed = state.get("key") ?? "";
  const entry = await lookUp(typed);
  if (!entry) {
    const words = h("a.button", { href: link({ q: typed }) }, "Search for the words");
    return { title: "No such term", content: notice("No such term", `No paper has the term “${typed}”.`, words) };
  }
  const term = entry.key;
  const [results, allYears, longer] = await Promise.all([
    get("search", { term, size: 16, facet: ["terms", "year", "categories"], facet_size: 13 }),
    facet("year"),
    get("suggest", { prefix: entry.label, size: 9 }),
  ]);
  const list = (title, values, href) => {
    const rows = countRows(values.filter(({ key }) => key !== term), ({ key }) => ({ href: href(key) }));
    return rows.length > 0 && section(title, h("ul.facet", {}, rows));
  };
  // Among many papers, meeting the term once is chance.
  const related = results.facets.terms.filter(({ count }) => count > 1 || results.total < 5);
  const spellings = (title, values) =>
    values.length > 0 && [h("dt", {}, title), h("dd.chips", {}, values.map((value) => h("span.chip", {}, value)))];
  const content = h("div.columns.reversed", {},
    h("div.sheet", {},
      h("div.heading", {},
        h("div", {}, h("p.kicker", {}, "Term"), h("h1.display", {}, entry.label)),
        h("a.button.primary", { href: link({ term }) }, `Show ${counted(results.total, "paper")}`),
      ),
      h("dl.facts", {}, spellings("Written as", entry.variants), spellings("Abbreviated", entry.abbreviations)),
      results.facets.year.length > 0 && trend(state, term, results.facets.year, allYears),
      section("In context", h("ol.concordance", {}, results.hits.map((paper) => context(paper, term)))),
    ),
    h("div.side", {},
      list("Related terms", related, termLink),
      list("Longer terms", longer, termLink),
      list("Categories", results.facets.categories.slice(0, 6), (category) => link({ term, category })),
    ),
  );
  return { title: entry.label, content };
}

/** Counts by year mostly show how the collection grew, so the share of each year's papers is offered too. */
function trend(state, term, years, allYears) {
  const asShare = state.get("trend") === "share";
  const range = [allYears[0].key, allYears.at(-1).key];
  const all = bins(allYears, range);
  const bars = bins(years, range).map(({ name, count, from, to }, place) => {
    const share = count && count / all[place].count;
    return {
      height: asShare ? share : count,
      title: `${name}: ${counted(count, "paper")}, ${percent(share)} of all`,
      href: link({ term, year_from: from, year_to: to }),
    };
  });
  const peak = bars.reduce((best, bar) => (bar.height >= best.height ? bar : best));
  const measure = (trend, text) =>
    h("a", { href: link({ trend }, state), "aria-current": String(asShare === (trend === "share")), id: text }, text);
  const every = Math.ceil(all.length / 7);
  const ticks = all.map((bin, place) => h("span", {}, (all.length - 1 - place) % every === 0 && String(bin.from)));
  return h("section.trend", {},
    h("div.heading", {}, h("h2", {}, "Trend"), h("div.switch", {}, measure(null, "Papers"), measure("share", "Share"))),
    h("p.muted", {}, `Highest in ${peak.title}`),
    chart(bars, { focusable: true }),
    h("div.ticks", { "aria-hidden": "true" }, ticks),
  );
}

const percent = (share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });

function context(paper, key) {
  const first = (field) => mentionsIn(paper, field).find(({ term }) => term.key === key);
  const field = first("abstract") ? "abstract" : "title";
  if (!first(field)) return null;
  const { start, end } = first(field);
  const characters = [...paper[field]];
  const text = (from, to) => characters.slice(Math.max(from, 0), to).join("");
  return h("li", {},
    h("a", { href: paperLink(paper.id), title: titleOf(paper), lang: paper.language },
      h("span.before", {}, h("span", {}, text(start - CONTEXT_LENGTH, start))),
      h("span.after", {}, h("mark.chosen", {}, text(start, end)), text(end, end + CONTEXT_LENGTH)),
      h("span.count", {}, paper.year && String(paper.year)),
    ),
  );
}
