// Marks the mentions in a paper's text. Offsets count code points, so text is handled as an array of them.

import { h } from "./dom.js";

export const mentionsIn = (paper, field) =>
  paper.terms.flatMap((term) =>
    term.mentions.filter((mention) => mention.field === field).map(({ start, end }) => ({ start, end, term })),
  );

/** TeX between dollar signs. It stays as written, but is set apart so that the eye can skip it. */
export function formulasIn(text) {
  return piecesOf(text, /(\$[^$\s][^$]{0,300}\$(?!\d))/, (_, place) => place % 2 === 1, "span.formula");
}

/** Where the text has the query's words. Dropping a plural's ending is close enough to the store's stemming. */
export function wordsIn(text, query) {
  const stem = (word) => word.toLowerCase().replace(/(?<=...)(e?s|e)$/, "");
  const words = query.match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const wanted = new Set(words.filter((word) => !/^(the|and|for|with)$/i.test(word)).map(stem));
  return wanted.size ? piecesOf(text, /([^\p{L}\p{N}]+)/u, (piece) => wanted.has(stem(piece)), "b") : [];
}

function piecesOf(text, separator, isWanted, element) {
  let end = 0;
  return text.split(separator).flatMap((piece, place) => {
    const start = end;
    end += [...piece].length;
    return isWanted(piece, place) ? [{ start, end, element }] : [];
  });
}

/** The characters from `from` to `to`, with spans nested as the mentions are. `chosen` keys stand out. */
export function highlight(characters, spans, chosen = new Set(), [from, to] = [0, characters.length]) {
  const root = document.createDocumentFragment();
  const open = [{ node: root, end: to }];
  let place = from;
  const writeUpTo = (stop) => {
    while (place < stop) {
      const { node, end } = open.at(-1);
      const next = Math.min(end, stop);
      node.append(characters.slice(place, next).join(""));
      place = next;
      while (open.length > 1 && open.at(-1).end <= place) open.pop();
    }
  };
  const shown = spans.filter((span) => span.end > from && span.start < to);
  for (const span of shown.sort((a, b) => a.start - b.start || b.end - a.end)) {
    writeUpTo(span.start);
    const parent = open.at(-1);
    const node = span.term ? mark(span.term, chosen) : h(span.element);
    parent.node.append(node);
    // A mention that crosses the end of another is cut there, since elements cannot cross.
    open.push({ node, end: Math.min(span.end, parent.end) });
  }
  writeUpTo(to);
  return root;
}

const mark = ({ key, label }, chosen) =>
  h(chosen.has(key) ? "mark.chosen" : "mark", { "data-term": key, title: `Papers on “${label}”` });

/** About `length` characters, cut between words, that take in the span. */
export function excerpt(characters, length, span) {
  if (characters.length <= length * 1.15) return [0, characters.length];
  const late = span && span.end > length * 0.9;
  const around = late ? Math.min(span.start - Math.floor(length / 3), characters.length - length) : 0;
  const nearSpace = (place) => {
    const space = characters.indexOf(" ", place);
    return space >= 0 && space < place + 30 ? space : Math.min(place, characters.length);
  };
  return [around > 0 ? nearSpace(around) + 1 : 0, nearSpace(Math.max(around, 0) + length)];
}
