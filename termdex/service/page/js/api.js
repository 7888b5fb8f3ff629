// Talks to the service. Every failure becomes an Error with a message that can be shown, and the HTTP status.

import { changed } from "./state.js";

export const useToken = (token) => sessionStorage.setItem("token", token);

export const hasToken = () => Boolean(sessionStorage.getItem("token"));

const credentials = () => (hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem("token")}` } : {});

const unreachable = () => new Error("The service does not answer. Is “termdex serve” still running?");

const refusal = (status, body) =>
  Object.assign(new Error(body?.detail ?? `The service answered with status ${status}.`), { status });

export async function request(address, { headers, ...options } = {}) {
  const response = await fetch(address, { ...options, headers: { ...credentials(), ...headers } }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

export const get = async (path, parameters = {}, state = "") =>
  (await request(`${path}?${changed(state, parameters)}`)).json();

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** The values of one facet, with no hits. */
export async function facet(name, state, parameters = {}) {
  return (await get("search", { size: 0, facet: name, ...parameters }, state)).facets[name] ?? [];
}

/** A term's glossary entry, or null if no paper has it. */
export const lookUp = (term) =>
  get("term", { term }).catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/** Sends a file and gives its job. This is not fetch, which cannot report how much has been sent. */
export function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", `uploads?${new URLSearchParams({ name: file.name })}`);
    call.responseType = "json";
    const headers = { ...credentials(), "Content-Type": "application/octet-stream" };
    for (const [name, value] of Object.entries(headers)) call.setRequestHeader(name, value);
    call.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    call.onload = () => (call.status < 400 ? resolve(call.response) : reject(refusal(call.status, call.response)));
    call.onerror = () => reject(unreachable());
    call.send(file);
  });
}
