// Builds elements. Strings only ever become text nodes, so no paper's text is read as HTML.

/** `h("a.button", {href, onclick}, ...children)`. Attributes and children that are false or missing are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy allows styles set through the object model, but not as an attribute.
    else if (name === "share") element.style.setProperty("--share", value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const section = (title, ...children) => h("section", {}, h("h2", {}, title), ...children);

/** What a view shows in place of content: why there is none, and what to do about it. */
export const notice = (title, text, ...actions) =>
  h("div.notice", {}, h("h1", {}, title), h("p", {}, text), h("div.actions", {}, actions));

export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

export function announce(text) {
  document.getElementById("announcement").textContent = text;
}

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function languageName(code) {
  return /^[a-z]{2,3}$/.test(code) ? new Intl.DisplayNames("en", { type: "language" }).of(code) : code;
}
