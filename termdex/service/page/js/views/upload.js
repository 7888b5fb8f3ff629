// Add export files, and follow their jobs. The jobs are in the address, so a reload picks them up again.

import { get, upload } from "../api.js";
import { announce, counted, fill, h, languageName, number, problem } from "../dom.js";
import { current, link } from "../state.js";

const POLL_MILLISECONDS = 300;
const OUTCOMES = {
  added: "added",
  replaced: "updated",
  unchanged: "already there",
  outdated: "older than what is there",
  deleted: "deleted",
  missing: "not there to delete",
  rejected: "left out",
};

export function uploadView(state, service) {
  const rows = h("ul.jobs");

  function newRow() {
    const row = h("li");
    rows.prepend(row);
    return row;
  }

  async function send(files) {
    for (const [file, row] of [...files].map((file) => [file, newRow()])) {
      const show = (...parts) => fill(row, h("h2", {}, file.name), parts);
      try {
        if (file.size > service.max_upload_bytes) {
          const limit = number(service.max_upload_bytes / 2 ** 20);
          throw new Error(`This file is over ${limit} MiB. Index it with “termdex index FILE”.`);
        }
        const job = await upload(file, (share) => show(progress(share), h("p.muted", {}, "Sending…")));
        if (current().has("view", "upload")) {
          history.replaceState(history.state, "", link({ job: [...current().getAll("job"), job.id] }, current()));
        }
        follow(job.id, row);
      } catch (error) {
        show(problem(error));
      }
    }
  }

  async function onchange({ target }) {
    await send(target.files);
    target.value = "";
  }

  // The input covers the whole zone, so the browser itself takes dropped files.
  const input = h("input", { type: "file", multiple: true, onchange, "aria-label": "Export files" });
  const zone = h("label.drop", {},
    input,
    h("strong", {}, "Drop export files here, or choose them"),
    h("span.muted", {}, "RIS, BibTeX, CSV, Excel, PubMed, Web of Science, JSON and more, compressed or not"),
  );
  for (const id of state.getAll("job")) follow(id, newRow());
  const content = h("div.sheet.single", {},
    h("h1.display", {}, "Add papers"),
    h("p.muted", {}, "A paper that is already in the collection is updated, not doubled."),
    zone,
    rows,
  );
  return { title: "Add papers", content };
}

const progress = (value) => h("progress", { value, "aria-label": "Progress" });

async function follow(id, row) {
  try {
    const job = await get(`jobs/${encodeURIComponent(id)}`);
    fill(row, h("h2", {}, job.name), job.finished ? report(job) : running(job));
    if (job.finished) announce(row.textContent);
    else setTimeout(() => row.isConnected && follow(id, row), POLL_MILLISECONDS);
  } catch (error) {
    fill(row, problem(error));
  }
}

function running({ total, done, notice }) {
  const text = total ? `Tagged ${number(done)} of ${counted(total, "record")}…` : "Reading…";
  return [progress(total ? done / total : null), h("p.muted", {}, notice || text)];
}

function report({ summary, error }) {
  const counts = Object.entries(OUTCOMES)
    .filter(([name]) => summary[name])
    .map(([name, text]) => `${number(summary[name])} ${text}`);
  const stored = summary.added + summary.replaced + summary.unchanged > 0;
  const { rejects, rejected } = summary;
  const termless = ([language, count]) =>
    h("p.muted", {}, `No terms for ${counted(count, "paper")} in ${languageName(language)}, which the model lacks.`);
  return [
    error && problem({ message: error }),
    h("div.heading", {},
      h("p", {}, counts.join(", ") || "No papers were added."),
      stored && h("a.button.primary", { href: "./" }, "Browse the papers"),
    ),
    Object.entries(summary.unsupported).map(termless),
    rejects.length > 0 && h("details", { open: !stored },
      h("summary", {}, rejected > rejects.length ? `The first ${rejects.length} left out` : "What was left out"),
      h("ul", {}, rejects.map(({ place, cause }) => h("li", {}, place && h("b", {}, `${place}: `), cause))),
    ),
  ];
}
