// What the reviewer can do, and the keys that do it.

import { toggle } from "./clips.js";
import { draftView } from "./draft.js";
import { ask, byId, dialog, element, notice, session, setup, word } from "./page.js";
import { approveFilter, downloadSheet, readFilters, refreshQueue, showCoverage, showFilters, uploadSheet } from "./queue.js";

const POLL_MILLISECONDS = 3000;

let draft = null;
let typed = null;
let busy = false;

// By the key's place on the keyboard, which stays the same when the Korean input method is on.
const REVIEWING = [
  { name: "approve", code: "KeyA", run: () => decide("approve") },
  { name: "edit", code: "KeyE", run: startEditing },
  { name: "reject", code: "KeyR", run: () => decide("reject") },
  { name: "send-back", code: "KeyS", run: sendBack },
  { name: "undo", code: "KeyU", run: undo, always: true },
  { name: "listen", code: "KeyL", run: () => listen(-1) },
  { name: "other-clip", code: "KeyO", run: () => listen(0) },
  { name: "skip", code: "KeyN", run: skip },
];
const EDITING = [
  { name: "save", keys: "Ctrl+Enter", run: save },
  { name: "cancel", keys: "Esc", run: () => show(draft) },
];

// One thing at a time, so that a key pressed twice cannot decide on a draft that was never shown.
async function act(run) {
  if (busy) return;
  busy = true;
  try {
    await run();
  } catch (error) {
    if (error.why === "stale") show((await ask("draft", { id: draft.id })).draft, typed);
    notice(error.message, true);
  } finally {
    busy = false;
  }
}

const leaving = (run) => act(typed ? () => notice(word("finish-editing"), true) : run);
const shown = () => ({ id: draft.id, revision: draft.revision });
const showNext = async () => show((await ask("next")).draft);
const open = (id) => leaving(async () => show((await ask("draft", { id })).draft));
const confirmAttribute = (heard) => act(async () => show((await ask("confirm", { ...shown(), ...heard })).draft, typed));

function show(next, keptEdits = null) {
  if (next?.id !== draft?.id) {
    byId("comment").value = "";
    byId("draft").scrollTop = 0;
  }
  [draft, typed] = [next, keptEdits];
  byId("draft").replaceChildren(...(draft ? draftView(draft, typed, confirmAttribute) : [emptyQueue()]));
  byId("actions").replaceChildren(...(typed ? EDITING : REVIEWING).map(actionButton));
  refreshQueue(draft?.id, open).catch((error) => notice(error.message, true));
}

function actionButton({ name, code, keys, run, always }) {
  const properties = { id: name, disabled: !draft && !always, onclick: () => act(run) };
  return element("button", properties, element("kbd", {}, keys ?? code.at(-1)), word(name));
}

function emptyQueue() {
  const showSkipped = () => {
    session.skip = [];
    act(showNext);
  };
  const count = session.skip.length;
  const again = count > 0 && element("button", { onclick: showSkipped }, word("show-skipped", { count }));
  return element("div", { className: "empty" }, element("h2", {}, word("done")), element("p", {}, word("done-note")), again);
}

async function decide(action, values = {}) {
  const { id } = draft;
  try {
    show((await ask("decide", { ...shown(), action, comment: byId("comment").value, ...values })).draft);
    notice(word(`did-${action}`, { id }));
  } catch (error) {
    if (error.why !== "gates") throw error;
    const answer = await dialog({ title: word("despite-question"), lines: [word("despite-note")], agree: word("approve") });
    if (answer !== null) await decide(action, { despite_gates: true });
  }
}

// A field that takes the focus during the key press would have the input method type that key into it.
const afterTheKey = () => new Promise((resolve) => setTimeout(resolve));

async function sendBack() {
  if (draft.kind === "clip" || byId("comment").value.trim()) return decide("send-back");
  await afterTheKey();
  const comment = await dialog({ title: word("what-to-change"), field: {}, agree: word("send-back") });
  if (comment !== null) await decide("send-back", { comment });
}

async function startEditing() {
  if (!Object.keys(draft.fields).length) return notice(word("nothing-to-edit"), true);
  show(draft, {});
  notice("");
  await afterTheKey();
  const first = document.querySelector("textarea");
  first.focus();
  first.setSelectionRange(first.value.length, first.value.length);
}

async function save() {
  // Leaving the field ends the syllable that the input method is still composing.
  document.activeElement.blur();
  show((await ask("edit", { ...shown(), changes: typed })).draft);
  notice(word("did-edit"));
}

async function undo() {
  const result = await ask("undo");
  show(result.draft);
  notice(word("did-undo", result));
}

async function skip() {
  session.skip.push(draft.id);
  notice("");
  await showNext();
}

async function listen(position) {
  if (draft.kind === "transfer" && draft.clips.every((clip) => clip.role === "source")) {
    notice(word("rendering"));
    show((await ask("listen", { id: draft.id })).draft);
    notice("");
  }
  const audio = [...document.querySelectorAll("audio")].at(position);
  if (audio) toggle(audio);
  else notice(word("no-clip"), true);
}

function onKey(event) {
  if (byId("dialog").open || event.repeat) return;
  if (typed) {
    if (event.code === "Escape" && !event.isComposing) act(() => show(draft));
    if (event.code.endsWith("Enter") && (event.ctrlKey || event.metaKey)) act(save);
  } else if (event.target.matches("input, select")) {
    if (["Escape", "Enter"].includes(event.code) && !event.isComposing) event.target.blur();
  } else if (!(event.ctrlKey || event.metaKey || event.altKey)) {
    const action = REVIEWING.find(({ code }) => code === event.code);
    if (!action || !(draft || action.always)) return;
    event.preventDefault();
    act(action.run);
  }
}

function showWords() {
  document.documentElement.lang = session.language;
  document.title = `${setup.bench} · ${word("title")}`;
  document.querySelectorAll("[data-word]").forEach((node) => (node.textContent = word(node.dataset.word)));
  byId("bench").textContent = setup.bench;
  byId("reviewer").textContent = session.reviewer || word("who");
  byId("comment").placeholder = byId("comment").ariaLabel = word("comment");
  showFilters();
}

async function askName() {
  const field = { value: session.reviewer, maxLength: 80 };
  const name = await dialog({ title: word("who"), lines: [word("who-note")], field, agree: word("start") });
  session.reviewer = name?.trim() || session.reviewer;
  localStorage.setItem("reviewer", session.reviewer);
  showWords();
  await showNext();
}

function switchLanguage() {
  session.language = session.language === "ko" ? "en" : "ko";
  localStorage.setItem("language", session.language);
  showWords();
  notice("");
  if (session.reviewer) show(draft, typed);
}

const thenNext = (run) => () => leaving(async () => (await run(), showNext()));

byId("language").onclick = switchLanguage;
byId("reviewer").onclick = () => leaving(askName);
byId("coverage").onclick = () => act(showCoverage);
byId("bulk").onclick = thenNext(approveFilter);
byId("sheet-out").onclick = () => act(downloadSheet);
byId("sheet-in").onclick = () => byId("sheet-file").click();
byId("sheet-file").onchange = thenNext(() => uploadSheet(byId("sheet-file").files[0]).finally(() => (byId("sheet-file").value = "")));
byId("filters").onsubmit = (event) => event.preventDefault();
byId("filters").onchange = (event) => {
  event.target.blur();
  readFilters();
  leaving(showNext);
};
document.addEventListener("keydown", onKey);
window.addEventListener("beforeunload", (event) => typed && Object.keys(typed).length && event.preventDefault());
setInterval(() => !draft && session.reviewer && !byId("dialog").open && act(showNext), POLL_MILLISECONDS);

// The token has become a cookie, and should not stay in the address bar.
history.replaceState(null, "", location.pathname);
showWords();
act(session.reviewer ? showNext : askName);
