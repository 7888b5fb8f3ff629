// Bar charts by year: the facet beside the results, and a term's trend.

import { counted, h } from "./dom.js";
import { current, go, refine } from "./state.js";

const MOST_BARS = 60;

/** One bar for each year from the first to the last, or for each few years where that would be too many. */
export function bins(values, [first, last] = [values[0].key, values.at(-1).key]) {
  const width = Math.ceil((last - first + 1) / MOST_BARS);
  return Array.from({ length: Math.floor((last - first) / width) + 1 }, (_, place) => {
    const from = first + place * width;
    const to = Math.min(from + width - 1, last);
    const count = values.reduce((sum, value) => sum + (value.key >= from && value.key <= to ? value.count : 0), 0);
    return { from, to, count, name: from === to ? String(from) : `${from}–${to}` };
  });
}

/** Each bar has a `height` on any scale, a `title`, an `href`, and perhaps is `dimmed`. */
export function chart(bars, { focusable }) {
  const highest = Math.max(...bars.map((bar) => bar.height)) || 1;
  const element = ({ height, title, href, dimmed }) =>
    h(dimmed ? "a.bar.dimmed" : "a.bar", {
      share: height / highest, href: height > 0 && href, title, "aria-label": height > 0 && title,
      tabindex: !focusable && -1, draggable: "false", "data-empty": height === 0,
    });
  return h("div.bars", {}, bars.map(element));
}

export function yearFacet(values) {
  if (!values.length) return null;
  const state = current();
  const [from, to] = [Number(state.get("year_from") ?? -Infinity), Number(state.get("year_to") ?? Infinity)];
  const years = bins(values);
  const bars = chart(
    years.map((bin) => ({
      height: bin.count,
      title: `${bin.name}: ${counted(bin.count, "paper")}`,
      href: refine({ year_from: bin.from, year_to: bin.to }),
      dimmed: bin.to < from || bin.from > to,
    })),
    { focusable: false },
  );
  selectByDragging(bars, years);
  const bound = (name, label, placeholder) =>
    h("input", { name, id: name, type: "number", min: 0, max: 9999, value: state.get(name), placeholder,
      "aria-label": label });
  const onsubmit = (event) => {
    event.preventDefault();
    go(refine(Object.fromEntries(new FormData(event.target))));
  };
  return h("section.years", {},
    h("h2", {}, "Year"),
    bars,
    h("form", { onsubmit },
      bound("year_from", "From year", values[0].key),
      h("button.plain", { id: "set-years" }, "Set range"),
      bound("year_to", "To year", values.at(-1).key),
    ),
  );
}

function selectByDragging(chartElement, years) {
  const bars = [...chartElement.children];
  const placeOf = (event) => {
    const place = bars.findIndex((bar) => event.clientX < bar.getBoundingClientRect().right);
    return place < 0 ? bars.length - 1 : place;
  };
  chartElement.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) return;
    const range = (event) => [placeOf(down), placeOf(event)].sort((a, b) => a - b);
    const dragging = new AbortController();
    const during = (name, listener) => addEventListener(name, listener, { signal: dragging.signal });
    during("pointermove", (event) => {
      const [low, high] = range(event);
      bars.forEach((bar, place) => bar.classList.toggle("dimmed", place < low || place > high));
    });
    during("pointercancel", () => dragging.abort());
    during("pointerup", (event) => {
      dragging.abort();
      const [low, high] = range(event);
      if (low < high) go(refine({ year_from: years[low].from, year_to: years[high].to }));
    });
  });
}
