// What every part of the page uses: elements, wording, requests, notices and dialogs.

export const byId = (id) => document.getElementById(id);

// Children are nodes or plain text, never markup, so a draft's text cannot become part of the page.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const setup = await (await fetch("api/setup")).json();

export const session = {
  language: localStorage.getItem("language") ?? (navigator.language.startsWith("ko") ? "ko" : "en"),
  reviewer: localStorage.getItem("reviewer") ?? "",
  filter: { state: "waiting" },
  skip: [],
};

export const hasWord = (name) => name in setup.words.en;

export function word(name, values = {}) {
  return setup.words[session.language][name].replace(/\{(\w+)\}/g, (_, key) => values[key].toLocaleString());
}

export const label = (group, name) => setup.labels[session.language][group][name] ?? name;

// A finding in the page's language. `answer` is the draft or response that it came with.
export const finding = (answer, text) => (session.language === "ko" && Object.hasOwn(answer.korean ?? {}, text) ? answer.korean[text] : text);

export class Refusal extends Error {
  constructor({ why, problem, korean }) {
    super(hasWord(`refused-${why}`) ? word(`refused-${why}`) : finding({ korean }, problem));
    this.why = why;
  }
}

export async function send(route, body, type = "application/json") {
  const options = body === undefined ? {} : { method: "POST", headers: { "Content-Type": type }, body };
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error(word("offline"));
  });
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type")?.includes("json");
  throw new Refusal(isJson ? await response.json() : { problem: await response.text() });
}

export function asking(values = {}) {
  const { reviewer, filter, skip } = session;
  return JSON.stringify({ reviewer, filter, skip, ...values });
}

export const ask = async (route, values) => (await send(route, asking(values))).json();

export function notice(text, isProblem = false) {
  Object.assign(byId("notice"), { textContent: text, className: isProblem ? "problem" : "" });
}

// Resolves to the typed text (empty without a field), or to null when it is cancelled.
export function dialog({ title, lines = [], field, agree }) {
  const box = byId("dialog");
  const input = field && element("input", { required: true, autocomplete: "off", ariaLabel: title, ...field });
  const cancel = element("button", { type: "button", onclick: () => box.close() }, word(agree ? "cancel" : "close"));
  const buttons = element("div", { className: "buttons" }, cancel, agree && element("button", { value: "yes", className: "main" }, agree));
  const paragraphs = lines.map((line) => element("p", {}, line));
  box.replaceChildren(element("form", { method: "dialog" }, element("h2", {}, title), paragraphs, input, buttons));
  box.returnValue = "";
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      document.activeElement.blur();
      resolve(box.returnValue === "yes" ? (input?.value ?? "") : null);
    };
  });
}
