// A paper as the lists show it.

import { fill, h } from "./dom.js";
import { excerpt, formulasIn, highlight, mentionsIn, wordsIn } from "./highlight.js";
import { paperLink, refine, withTerm } from "./state.js";

const EXCERPT_LENGTH = 330;
const CHIPS_LENGTH = 105;
const AUTHORS_SHOWN = 3;

export const titleOf = (paper) => paper.title || "Untitled";

const spansIn = (paper, field, query) =>
  [mentionsIn(paper, field), formulasIn(paper[field]), wordsIn(paper[field], query)].flat();

export const markedField = (paper, field, chosen, query = "") =>
  highlight([...paper[field]], spansIn(paper, field, query), chosen);

/** `chosen` holds the keys to bring out, `query` the words. */
export const paperList = (papers, chosen, query = "") =>
  h("ol.papers", {}, papers.map((paper) => h("li", {}, card(paper, chosen, query))));

function card(paper, chosen, query) {
  const title = paper.title ? markedField(paper, "title", chosen, query) : titleOf(paper);
  const similar = h("a.aside", { href: paperLink(paper.id) }, "Papers like this");
  return h("article.paper", {},
    h("h3", { lang: paper.language }, h("a", { href: paperLink(paper.id) }, title)),
    byline(paper, AUTHORS_SHOWN),
    paper.abstract && abstract(paper, chosen, query),
    h("div.foot", {}, termChips(paper.terms, chosen), similar),
  );
}

function abstract(paper, chosen, query) {
  const characters = [...paper.abstract];
  const spans = spansIn(paper, "abstract", query);
  const sought = spans.filter((span) => span.element === "b" || chosen.has(span.term?.key));
  sought.sort((a, b) => a.start - b.start);
  const [from, to] = excerpt(characters, EXCERPT_LENGTH, sought[0]);
  const element = h("p.abstract", { lang: paper.language, tabindex: -1 });
  const expand = () => fill(element, highlight(characters, spans, chosen)).focus();
  return fill(element,
    from > 0 && "… ",
    highlight(characters, spans, chosen, [from, to]),
    to < characters.length && " …",
    to - from < characters.length && [" ", h("button.plain", { onclick: expand, lang: "en" }, "Read all")],
  );
}

export function byline(paper, authorsShown = Infinity) {
  const filter = (name) => (value) => h("a", { href: refine({ [name]: value }) }, value);
  const authors = paper.authors.slice(0, authorsShown).map(filter("author"));
  const hidden = paper.authors.length - authors.length;
  const parts = [
    paper.year && String(paper.year),
    authors.length && [listed(authors), hidden > 0 && ` and ${hidden} more`],
    paper.venue && filter("venue")(paper.venue),
    paper.categories.length && listed(paper.categories.slice(0, authorsShown).map(filter("category"))),
    sourceLink(paper),
  ];
  return h("p.byline", {}, parts.filter(Boolean).map((part) => h("span", {}, part)));
}

const listed = (items) => items.map((item, place) => [place > 0 && ", ", item]);

const RESOLVERS = {
  doi: "https://doi.org/",
  arxiv: "https://arxiv.org/abs/",
  pmid: "https://pubmed.ncbi.nlm.nih.gov/",
};

function sourceLink(paper) {
  const resolved = [paper.id, ...paper.identifiers].map((identifier) => {
    const [, scheme, name] = identifier.match(/^(doi|arxiv|pmid):(.+)/) ?? [];
    return scheme ? RESOLVERS[scheme] + name.split("/").map(encodeURIComponent).join("/") : "";
  });
  // A record's address can be anything, such as a script.
  const href = [paper.url, ...resolved].find((address) => /^https?:\/\//i.test(address) && URL.canParse(address));
  return href && h("a.source", { href, target: "_blank", rel: "noreferrer" }, new URL(href).host);
}

/** The marks in the text are for the pointer; these links reach the same terms by keyboard. */
function termChips(ranked, chosen) {
  const terms = ranked.toSorted((a, b) => chosen.has(b.key) - chosen.has(a.key));
  // As many as fit on about one line, where a chip's padding is as wide as five letters.
  let length = 0;
  const shown = terms.filter(({ label }, place) => (length += label.length + 5) <= CHIPS_LENGTH || place === 0).length;
  const chip = ({ key, label }) =>
    h(chosen.has(key) ? "a.chip.chosen" : "a.chip", { href: refine(withTerm("term", key)) }, label);
  const element = h("div.chips");
  const expand = () => fill(element, terms.map(chip)).children[shown].focus();
  const hidden = terms.length - shown;
  return fill(element,
    terms.slice(0, shown).map(chip),
    hidden > 0 && h("button.plain", { onclick: expand, "aria-label": `Show ${hidden} more terms` }, `+${hidden}`),
  );
}
