// What is shown when a view cannot be.

import { hasToken, useToken } from "../api.js";
import { h, notice } from "../dom.js";
import { go } from "../state.js";

export function errorView(error) {
  if (error.status === 401) return tokenView();
  const title = { 404: "Not found", 422: "That cannot be searched" }[error.status] ?? "Something went wrong";
  const retry = h("button.button.primary", { onclick: () => go(location.href) }, "Try again");
  const restart = h("a.button", { href: "./" }, "Show all papers");
  return { title, content: notice(title, error.message, ![404, 422].includes(error.status) && retry, restart) };
}

export function tokenView() {
  const title = hasToken() ? "That token was refused" : "This needs the token";
  const input = h("input", {
    type: "password", required: true, autofocus: true, autocomplete: "off", pattern: "[ -~]+", "aria-label": "Token",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    useToken(input.value.trim());
    go(location.href);
  };
  const form = h("form.actions", { onsubmit }, input, h("button.button.primary", {}, "Continue"));
  const text = "Enter the value of TERMDEX_TOKEN that the service was started with. It is kept in this tab only.";
  return { title, content: notice(title, text, form) };
}
