// One paper in full, and the papers like it.

import { get } from "../api.js";
import { h, section } from "../dom.js";
import { byline, markedField, paperList, titleOf } from "../papers.js";
import { rankedTerms } from "../ranked.js";

export async function paperView(state) {
  const id = state.get("id");
  const [paper, similar] = await Promise.all([get("paper", { id }), get("similar", { id })]);
  const shared = new Set(paper.terms.map((term) => term.key));
  const alike = similar.length
    ? [h("p.muted", {}, "The terms that they share with it stand out."), paperList(similar, shared)]
    : h("p.muted", {}, "No other paper shares a term with this one.");
  const content = h("div.columns.reversed", {},
    h("div.sheet", {},
      h("article.paper.full", {},
        h("p.kicker", {}, paper.id),
        h("h1.display", { lang: paper.language }, paper.title ? markedField(paper, "title") : titleOf(paper)),
        byline(paper),
        h("p.abstract", { lang: paper.language }, markedField(paper, "abstract")),
        paper.keywords.length > 0 && h("p.muted", {}, `Keywords: ${paper.keywords.join("; ")}`),
      ),
      section("Papers like this one", alike),
    ),
    h("div.side", {}, rankedTerms(paper.terms)),
  );
  return { title: titleOf(paper), content };
}
