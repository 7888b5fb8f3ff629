// A paper's terms with their scores. Pointing at one lights up its mentions.

import { h, section } from "./dom.js";
import { termLink } from "./state.js";

export function rankedTerms(terms) {
  const row = ({ key, label, score, abbreviations = [] }) => {
    const light = (on) => () => {
      for (const mark of document.querySelectorAll(".full mark")) {
        mark.classList.toggle("chosen", on && mark.dataset.term === key);
      }
    };
    const [on, off] = [light(true), light(false)];
    const events = { onmouseenter: on, onfocus: on, onmouseleave: off, onblur: off };
    return h("li", {},
      h("a.value", { href: termLink(key), share: score / terms[0].score, title: `About ${label}`, ...events },
        h("span.label", {}, label, abbreviations.length > 0 && ` (${abbreviations.join(", ")})`),
        h("span.count", {}, score.toFixed(2)),
      ),
    );
  };
  return terms.length > 0 && section("Terms, best first", h("ol.facet", {}, terms.map(row)));
}
