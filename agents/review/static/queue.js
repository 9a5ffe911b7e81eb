// The side of the page: filters, the queue, and what is done to many drafts at once.

import { ask, asking, byId, dialog, element, finding, label, notice, send, session, setup, word } from "./page.js";

let present = { kinds: [], tasks: [] };
let latest = 0;
let asked = Promise.resolve();

// One request at a time, and only the latest, so that a quick reviewer does not pile up counts of a large bench.
export async function refreshQueue(currentId, onOpen) {
  const turn = ++latest;
  await asked.catch(() => {});
  if (turn !== latest) return;
  asked = ask("queue");
  const { drafts, matching, states, kinds, tasks } = await asked;
  const open = (states.waiting ?? 0) + (states.disputed ?? 0) + (states["sent-back"] ?? 0);
  const done = (states.approved ?? 0) + (states.rejected ?? 0);
  Object.assign(byId("progress"), { max: open + done || 1, value: done });
  byId("decided").textContent = word("progress", { done, total: open + done });
  byId("matching").textContent = word("matching", { count: matching });
  byId("queue").replaceChildren(...drafts.map((draft) => queueEntry(draft, currentId, onOpen)));
  if (JSON.stringify(present) !== JSON.stringify({ kinds, tasks })) {
    present = { kinds, tasks };
    showFilters();
  }
}

function queueEntry({ id, text, risk, passed }, currentId, onOpen) {
  const dot = element("span", { className: `dot ${!passed ? "bad" : risk >= 0.2 ? "warn" : "good"}` });
  const properties = { className: id === currentId ? "current" : "", title: id, onclick: () => onOpen(id) };
  return element("li", {}, element("button", properties, dot, text || id));
}

export function showFilters() {
  const labelled = (group, names = Object.keys(setup.labels.en[group])) => names.map((name) => [name, label(group, name)]);
  const select = (name, any, options) => {
    const all = any ? [["", word(any)], ...options] : options;
    const box = element("select", { name, ariaLabel: word(any ?? name) }, all.map(([value, text]) => new Option(text, value)));
    box.value = String(session.filter[name] ?? "");
    return box;
  };
  byId("filters").replaceChildren(
    element("input", { name: "text", type: "search", placeholder: word("search"), value: session.filter.text ?? "" }),
    select("state", null, labelled("state")),
    select("kind", "any-kind", labelled("kind", present.kinds)),
    select("task", "any-task", present.tasks.map((task) => [task, task])),
    select("mark", "any-mark", labelled("mark")),
    select("passed", "any-result", [["true", word("all-passed")], ["false", word("some-failed")]]),
  );
}

export function readFilters() {
  session.filter = Object.fromEntries([...new FormData(byId("filters"))].filter(([, value]) => value));
  session.skip = [];
}

export async function approveFilter() {
  const preview = await ask("bulk");
  if (!preview.approvable) return notice(word("bulk-empty"), true);
  const question = { title: word("bulk-question", preview), lines: [word("bulk-note", preview)], agree: word("approve") };
  if ((await dialog(question)) !== null) notice(word("bulk-done", await ask("approve-all", { as_of: preview.as_of })));
}

export async function showCoverage() {
  const { approvals, drafts, agreed, kappa } = await (await send("coverage")).json();
  const lines = [word("individual", { count: approvals.individual ?? 0 }), word("in-bulk", { count: approvals.bulk ?? 0 })];
  if (drafts) lines.push(word("agreement", { drafts, agreed, kappa: kappa?.toFixed(2) ?? "–" }));
  await dialog({ title: word("coverage"), lines });
}

export async function downloadSheet() {
  const sheet = await (await send(`sheet/out?language=${session.language}`, asking())).blob();
  element("a", { href: URL.createObjectURL(sheet), download: `${setup.bench}-drafts.xlsx` }).click();
}

export async function uploadSheet(file) {
  const query = new URLSearchParams({ reviewer: session.reviewer, name: file.name });
  const result = await (await send(`sheet/in?${query}`, file, "application/octet-stream")).json();
  notice(word("sheet-done", result));
  if (result.refused.length) await dialog({ title: word("sheet-refused"), lines: result.refused.map((line) => finding(result, line)) });
}
