// One draft: source and draft side by side, its clips, checks, reasons and decisions.

import { clipCard, mediaUrl } from "./clips.js";
import { element, finding, hasWord, label, session, word } from "./page.js";

// `typed` holds the fields that the reviewer has changed, and is null when they are not editing.
export function draftView(draft, typed, onConfirm) {
  const hint = [`hint-${draft.state}`, `hint-${draft.kind}`].find(hasWord);
  const clips = draft.clips.toSorted((a, b) => (a.role === "draft") - (b.role === "draft"));
  return [
    heading(draft),
    hint && element("p", { className: "hint" }, word(hint)),
    draft.problem && element("p", { className: "failure" }, `${label("stage", draft.stage)}: ${finding(draft, draft.problem)}`),
    ...draft.gates.filter((gate) => !gate.passed).map((gate) => failure(draft, gate)),
    element("div", { className: "pair" }, sourceCard(draft), fieldsCard(draft, typed), backTranslationCard(draft)),
    element("div", { className: "pair" }, clips.map((clip) => clipCard(draft, clip, onConfirm))),
    element("div", { className: "pair" }, reasonsCard(draft), gatesCard(draft)),
    historyCard(draft),
  ].filter(Boolean);
}

const chip = (text, tone = "") => element("span", { className: `chip ${tone}` }, text);
const card = (title, ...content) => element("section", { className: "card" }, element("h3", {}, title), content);
const failure = (draft, gate) =>
  element("p", { className: "failure" }, element("b", {}, `✗ ${label("gate", gate.name)}`), ` — ${finding(draft, gate.reason)}`);
const entry = (name, ...content) => [element("dt", {}, name), element("dd", {}, content)];

function heading(draft) {
  return element(
    "div",
    { className: "heading" },
    element("h2", {}, label("kind", draft.kind)),
    chip(label("state", draft.state), { approved: "good", rejected: "bad" }[draft.state]),
    draft.review === "bulk" && chip(word("bulk-mark")),
    draft.marks.map((mark) => chip(label("mark", mark), "warn")),
    element("span", { className: "id" }, `${draft.id} · ${word("revision", draft)}`),
  );
}

function fieldText(name, text) {
  if (!text) return element("span", { className: "faint" }, word("empty-field"));
  if (name !== "choices") return text;
  return element("ol", { type: "A" }, text.split("\n").map((choice) => element("li", {}, choice)));
}

function sourceCard(draft) {
  const fields = Object.entries(draft.source).map(([name, text]) => entry(label("field", name), text));
  const images = Array.from({ length: draft.images }, (_, image) => element("img", { src: mediaUrl({ draft: draft.id, image }), alt: "" }));
  return fields.length + images.length > 0 && card(word("source"), element("dl", {}, fields), images);
}

function fieldsCard(draft, typed) {
  const fields = Object.entries(draft.fields).map(([name, text]) =>
    entry(label("field", name), typed ? editor(name, text, typed) : fieldText(name, text)),
  );
  const flags = draft.spoken_flags.map((flag) => element("p", { className: "flag" }, `${label("mark", "flagged")}: ${finding(draft, flag)}`));
  return fields.length > 0 && card(word("draft"), element("dl", {}, fields), flags);
}

function backTranslationCard(draft) {
  const fields = Object.entries(draft.back_translation).map(([name, text]) => entry(label("field", name), fieldText(name, text)));
  return fields.length > 0 && card(word("back-translation"), element("dl", {}, fields));
}

function editor(name, text, typed) {
  const value = typed[name] ?? text;
  const rows = value.split("\n").reduce((sum, line) => sum + Math.ceil((line.length || 1) / 36), 0);
  const oninput = (event) => (typed[name] = event.target.value);
  return element("textarea", { name, value, rows: Math.min(rows, 14), ariaLabel: label("field", name), oninput });
}

function gatesCard(draft) {
  const passed = draft.gates.filter((gate) => gate.passed).map((gate) => chip(`✓ ${label("gate", gate.name)}`, "good"));
  const earlier = draft.caught.map((gate) => failure(draft, gate));
  const caught = earlier.length > 0 && element("details", {}, element("summary", {}, word("caught")), earlier);
  return (passed.length > 0 || caught) && card(word("checks"), passed, caught);
}

function reasonsCard(draft) {
  const said = Object.entries(draft.reasons).map(([name, reason]) => entry(label("reason", name), finding(draft, reason)));
  if (draft.rules.length) said.push(entry(word("rules"), draft.rules.join(", ")));
  return said.length > 0 && card(word("reasons"), element("dl", {}, said));
}

function historyCard(draft) {
  const lines = draft.history.map(({ at, reviewer, action, bulk, comment }) =>
    element(
      "li",
      {},
      element("span", { className: "faint" }, new Date(at).toLocaleString(session.language)),
      ` ${reviewer}: ${word(action)}`,
      bulk && ` (${word("bulk-mark")})`,
      comment && ` — ${comment}`,
    ),
  );
  return lines.length > 0 && card(word("history"), element("ul", {}, lines));
}
