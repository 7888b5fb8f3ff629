// Paste a text and see its terms. Nothing is stored.

import { post } from "../api.js";
import { announce, counted, fill, h, languageName, problem } from "../dom.js";
import { markedField } from "../papers.js";
import { rankedTerms } from "../ranked.js";
import { current, link } from "../state.js";

const EXAMPLE =
  "We train a convolutional neural network (CNN) to detect diabetic retinopathy in fundus photographs. " +
  "With transfer learning and data augmentation, the CNN finds microaneurysms more reliably than a support " +
  "vector machine, and saliency maps show that it attends to the optic disc and the macula.";
const LONGEST_IN_ADDRESS = 20_000;

export function tagView(state, service) {
  const text = h("textarea", { rows: 7, autofocus: true, "aria-label": "Text", placeholder: "Paste an abstract" });
  const option = (value, label) => h("option", { value, selected: state.get("lang") === value }, label);
  const language = h("select", { "aria-label": "Language" },
    option("", "Detect the language"),
    service.languages.map((code) => option(code, languageName(code))),
  );
  const [outcome, side] = [h("div"), h("div.side")];
  let timer;
  let latest = 0;

  async function update() {
    if (!text.isConnected || !current().has("view", "tag")) return;
    // After the `#`, the text is in the address but in no server's log.
    const fits = text.value && text.value.length <= LONGEST_IN_ADDRESS;
    const kept = fits ? `#${new URLSearchParams({ text: text.value })}` : "";
    history.replaceState(history.state, "", link({ view: "tag", lang: language.value }) + kept);
    const turn = ++latest;
    const shown = text.value.trim()
      ? await post("tag", { abstract: text.value, language: language.value }).then(tagged, (error) => [problem(error)])
      : [];
    if (turn !== latest) return;
    fill(outcome, shown[0]);
    fill(side, shown[1]);
  }

  function tagged(paper) {
    const name = languageName(paper.language);
    const summary = service.languages.includes(paper.language)
      ? `${counted(paper.terms.length, "term")}, in ${name}`
      : `This looks like ${name}, which the model does not know. Choose the language if that is wrong.`;
    announce(summary);
    const alike = link({ any_term: paper.terms.slice(0, 5).map((term) => term.key) });
    const article = h("article.paper.full", {},
      h("div.heading", {},
        h("p.muted", {}, summary),
        paper.terms.length > 0 && service.papers > 0 && h("a.aside", { href: alike }, "Papers on these terms"),
      ),
      h("p.abstract", { lang: paper.language }, markedField(paper, "abstract")),
    );
    return [article, rankedTerms(paper.terms)];
  }

  function updateSoon() {
    clearTimeout(timer);
    timer = setTimeout(update, 150);
  }

  function useExample() {
    text.value = EXAMPLE;
    update();
  }

  text.value = new URLSearchParams(location.hash.slice(1)).get("text") ?? "";
  text.addEventListener("input", updateSoon);
  language.addEventListener("change", update);
  updateSoon();
  const content = h("div.columns.reversed", {},
    h("div.sheet", {},
      h("h1.display", {}, "Tag a text"),
      h("p.muted", {}, "Its terms appear as you type. The text is not added to the collection."),
      text,
      h("div.actions", {}, language, h("button.button", { onclick: useExample }, "Try an example")),
      outcome,
    ),
    side,
  );
  return { title: "Tag a text", content };
}
