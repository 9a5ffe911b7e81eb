"use strict";
// Items and replies are other people's text: they reach the page only as text nodes.

const PAGE_SIZE = 10;
const byId = (id) => document.getElementById(id);
const index = JSON.parse(byId("data-index").textContent);
const wording = { en: JSON.parse(byId("words-en").textContent), ko: JSON.parse(byId("words-ko").textContent) };
const state = { run: 0, input: 0, filter: null, task: "", page: 0, drawing: 0 };

function say(key, blanks = {}) {
  const phrase = wording[document.documentElement.lang][key];
  return phrase.replace(/\{(\w+)\}/g, (_, name) => blanks[name].toLocaleString("en"));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Data

const chunks = new Map();

async function parse(script) {
  if (script.type === "application/json") return JSON.parse(script.textContent);
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function row(name, position) {
  const id = `data-${name}-${Math.floor(position / index.chunk)}`;
  if (!chunks.has(id)) chunks.set(id, parse(byId(id)));
  return (await chunks.get(id))[position % index.chunk];
}

function currentView() {
  const run = index.runs[state.run];
  const catalog = index.catalogs[run.catalog];
  const outcomes = run.inputs[state.input];
  const asText = outcomes.input === "audio" && run.inputs.find((one) => one.input === "text");
  return { catalog, outcomes, asText, items: `items-${run.catalog}`, replies: `replies-${state.run}-${state.input}` };
}

// A unit is the positions of an English item and its Korean twin, or of one item.
function unitsOf({ catalog, outcomes }) {
  return catalog.twin.flatMap((twin, position) => {
    if (twin >= 0 && catalog.korean[position] === "1") return [];
    if (state.task !== "" && catalog.task[position] !== Number(state.task)) return [];
    const asked = [position, twin].filter((one) => one >= 0 && outcomes.marks[one] !== "-");
    return asked.length ? [asked] : [];
  });
}

const right = (outcomes, position) => outcomes.marks[position] === "r";
const wrong = (outcomes, position) => "wu".includes(outcomes.marks[position]);
const twins = (english, korean) => (unit, { outcomes }) =>
  unit.length === 2 && english(outcomes, unit[0]) && korean(outcomes, unit[1]);
const either = (test) => (unit, view) => unit.some((position) => test(view.outcomes, position, view));

const FILTERS = {
  lost: twins(right, wrong),
  won: twins(wrong, right),
  both_wrong: twins(wrong, wrong),
  both_right: twins(right, right),
  wrong: either(wrong),
  speech_lost: either((outcomes, position, { asText }) => asText && right(asText, position) && wrong(outcomes, position)),
  unparsed: either((outcomes, position) => outcomes.marks[position] === "u"),
  cut_off: either((outcomes, position) => outcomes.cut_off[position] === "1"),
  wrong_language: either((outcomes, position) => outcomes.wrong_language[position] === "1"),
  level_falls: either((outcomes, position) => outcomes.level_falls[position] === "1"),
  unscored: either((outcomes, position) => "fsj".includes(outcomes.marks[position])),
  all: () => true,
};

async function containing(units, view, wanted) {
  const found = [];
  for (const unit of units) {
    const rows = await Promise.all(unit.flatMap((position) => [row(view.items, position), row(view.replies, position)]));
    const texts = rows.flatMap((cells) => cells.slice(0, 5)).flat();
    if (texts.some((text) => text?.normalize().toLowerCase().includes(wanted))) found.push(unit);
  }
  return found;
}

// Drawing

function player(address) {
  const audio = element("audio", { controls: true, preload: "none", src: address });
  const missing = say("no_audio", { path: decodeURIComponent(address) });
  audio.addEventListener("error", () => audio.replaceWith(element("p", { className: "missing" }, missing)));
  audio.addEventListener("play", () => {
    for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
  });
  return audio;
}

function facts(entries) {
  const known = entries.filter(([, text]) => text !== null);
  const rows = known.flatMap(([key, text]) => [element("dt", {}, say(key)), element("dd", { className: key }, text)]);
  return element("dl", {}, ...rows);
}

async function side(position, { catalog, outcomes, items, replies }) {
  const [id, transcript, prompt, choices, answers, audio, images] = await row(items, position);
  const [reply, extracted, heard, reason, verdict, errorKind, level] = await row(replies, position);
  const language = catalog.korean[position] === "1" ? "ko" : "en";
  const mark = outcomes.marks[position];
  const flags = ["cut_off", "wrong_language", "level_falls"].filter((flag) => outcomes[flag][position] === "1");
  const option = (choice) => element("li", { className: answers.includes(choice) ? "right" : "" }, choice);
  return element(
    "div",
    { className: `side ${language}` },
    element(
      "h4",
      {},
      say(language),
      element("small", {}, `${catalog.tasks[catalog.task[position]]} · ${id}`),
      ...flags.map((flag) => element("span", { className: "mark" }, say(flag))),
      element("span", { className: `mark ${mark}` }, say(`mark_${mark}`)),
    ),
    audio && player(audio),
    ...images.map((src) => element("img", { loading: "lazy", alt: id, src })),
    transcript && element("p", { className: "spoken", lang: language }, transcript),
    prompt && element("p", { lang: language }, prompt),
    choices.length > 0 && element("ol", { lang: language }, ...choices.map(option)),
    facts([
      ["answer", answers.length && !choices.length ? answers.join(" · ") : null],
      ["heard", heard],
      ["reply", reply],
      ["read_as", extracted],
      ["speech_level", level && say(level)],
      ["remark", reason],
      ["verdict", verdict],
      ["error_kind", errorKind && say(`error_${errorKind}`)],
    ]),
  );
}

function fill(id, options, chosen) {
  byId(id).replaceChildren(...options.map(([value, label]) => element("option", { value }, label)));
  byId(id).value = chosen;
}

// The units that pass the chosen filter. Until the reader chooses, that is the first filter with any.
function filtered(view) {
  const units = unitsOf(view);
  const passing = new Map(Object.entries(FILTERS).map(([name, test]) => [name, units.filter((unit) => test(unit, view))]));
  const chosen = state.filter ?? ["lost", "wrong", "all"].find((name) => passing.get(name).length) ?? "all";
  const hasTwins = view.catalog.twin.some((twin) => twin >= 0);
  const offered = [...passing].filter(([name, found]) => found.length || name === chosen || (name === "lost" && hasTwins));
  fill("filter", offered.map(([name, found]) => [name, `${say(name)} (${found.length.toLocaleString("en")})`]), chosen);
  fill("task", [["", say("all_tasks")], ...view.catalog.tasks.entries()], state.task);
  fill("input", index.runs[state.run].inputs.map((one, place) => [place, one.input]), state.input);
  return passing.get(chosen);
}

async function drawItems() {
  const drawing = ++state.drawing;
  byId("browser").hidden = !index.runs[state.run].inputs.length;
  if (byId("browser").hidden) return;
  const view = currentView();
  const wanted = byId("search").value.trim().normalize().toLowerCase();
  const units = wanted ? await containing(filtered(view), view, wanted) : filtered(view);
  const start = state.page * PAGE_SIZE;
  const card = async (unit) => element("div", { className: "unit" }, ...(await Promise.all(unit.map((at) => side(at, view)))));
  const cards = await Promise.all(units.slice(start, start + PAGE_SIZE).map(card));
  if (drawing !== state.drawing) return;
  byId("units").replaceChildren(...cards);
  const shown = { from: start + 1, to: start + cards.length, total: units.length };
  byId("count").textContent = units.length ? say("count", shown) : say("none");
  byId("previous").disabled = start === 0;
  byId("next").disabled = shown.to >= units.length;
}

// Controls

function change(changes) {
  Object.assign(state, { page: 0 }, changes);
  return drawItems();
}

function showRun() {
  const run = byId("run").value;
  for (const part of document.querySelectorAll("[data-run]")) part.hidden = part.dataset.run !== run;
  change({ run: Number(run), input: 0, task: "" });
}

function saveFigure(button) {
  const svg = new XMLSerializer().serializeToString(button.parentElement.querySelector("svg"));
  const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  element("a", { href, download: button.dataset.save.split("/").pop() }).click();
}

byId("run").addEventListener("change", showRun);
for (const name of ["filter", "task", "input"]) {
  byId(name).addEventListener("change", (event) => change({ [name]: event.target.value }));
}
byId("search").addEventListener("input", () => change({}));
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => change({ page: state.page + step }).then(() => byId("browser").scrollIntoView()));
}
for (const button of document.querySelectorAll("[data-switch]")) {
  button.addEventListener("click", () => {
    document.documentElement.lang = button.dataset.switch;
    drawItems();
  });
}
for (const button of document.querySelectorAll("[data-save]")) button.addEventListener("click", () => saveFigure(button));
showRun();
