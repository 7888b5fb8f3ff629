// The address holds all state, under the API's own parameter names, so every control can be a plain link.

export const FILTERS = [
  "q", "term", "any_term", "not_term", "year_from", "year_to", "language", "category", "venue", "author",
];

export const current = () => new URLSearchParams(location.search);

/** A copy of `state` with these parameters set to a value or a list, or removed by null. */
export function changed(state, changes) {
  const copy = new URLSearchParams(state);
  for (const [name, values] of Object.entries(changes)) {
    copy.delete(name);
    for (const value of [values].flat()) if (value != null && value !== "") copy.append(name, value);
  }
  return copy;
}

/** The part of the address that selects papers. */
export const filters = () => new URLSearchParams([...current()].filter(([name]) => FILTERS.includes(name)));

export function link(changes, state = "") {
  const query = changed(state, changes).toString();
  return query ? `?${query}` : "./";
}

/** A link to the first page of the present search, with these changes. */
export const refine = (changes) => link({ order: current().get("order"), ...changes }, filters());

const without = (name, value) => current().getAll(name).filter((other) => other !== value);

export function toggle(name, value) {
  const others = without(name, value);
  return refine({ [name]: current().has(name, value) ? others : [...others, value] });
}

/** The changes that require a term (`term`) or rule it out (`not_term`), which it cannot be both. */
export const withTerm = (name, key) => ({
  term: without("term", key),
  not_term: without("not_term", key),
  [name]: [...without(name, key), key],
});

export const termLink = (key) => link({ view: "term", key });

export const paperLink = (id) => link({ view: "paper", id });

export function go(address) {
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  if (new URL(address, location.href).href !== location.href) history.pushState({ inPage: true }, "", address);
  dispatchEvent(new Event("navigated"));
}
