// A clip with its waveform, and where what was heard differs from what it should say.

import { element, finding, word } from "./page.js";

const BARS = 220;
const HEIGHT = 56;

export const mediaUrl = (query) => `api/media?${new URLSearchParams(query)}`;

export function clipCard(draft, clip, onConfirm) {
  const audio = element("audio", { src: mediaUrl({ draft: draft.id, clip: clip.path }), preload: "metadata" });
  const button = element("button", { className: "play", ariaLabel: word("play"), onclick: () => toggle(audio) }, "▶");
  audio.addEventListener("play", () => (button.textContent = "❚❚"));
  audio.addEventListener("pause", () => (button.textContent = "▶"));
  const verdict = clip.check && element("span", { className: clip.check.passed ? "chip good" : "chip bad" }, word(clip.check.passed ? "clip-passed" : "clip-failed"));
  return element(
    "section",
    { className: "card clip" },
    element("h3", {}, word(`clip-${clip.role}`), verdict),
    element("div", { className: "player" }, button, waveform(audio), audio),
    clip.check && element("dl", {}, markedText("expected", clip.expected), markedText("heard", clip.heard)),
    clip.check?.reasons.map((reason) => element("p", { className: "failure" }, finding(draft, reason))),
    Object.entries(clip.requested).map(([attribute, value]) => confirmation(clip, attribute, value, onConfirm)),
  );
}

export function toggle(audio) {
  const wasPaused = audio.paused;
  document.querySelectorAll("audio").forEach((other) => other.pause());
  // Moving on before playback starts rejects the promise, and is no fault.
  if (wasPaused) audio.play().catch(() => {});
}

function markedText(name, pieces) {
  const text = pieces.map(([piece, differs]) => (differs ? element("mark", {}, piece) : piece));
  return [element("dt", {}, word(name)), element("dd", {}, text)];
}

function confirmation(clip, attribute, value, onConfirm) {
  const answer = (heard, outcome) =>
    element(
      "button",
      { className: clip.outcomes[attribute] === outcome ? "main" : "", onclick: () => onConfirm({ clip: clip.path, attribute, heard }) },
      word(heard ? "yes" : "no"),
    );
  return element("p", { className: "confirm" }, word(attribute, { value }), answer(true, "kept"), answer(false, "changed"));
}

function waveform(audio) {
  const canvas = element("canvas", { width: BARS * 4, height: HEIGHT * 2 });
  let peaks = [];
  const draw = () => {
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    pen.clearRect(0, 0, canvas.width, canvas.height);
    peaks.forEach((peak, bar) => {
      pen.fillStyle = style.getPropertyValue(bar / BARS < audio.currentTime / audio.duration ? "--accent" : "--wave");
      pen.fillRect(bar * 4, HEIGHT * (1 - peak) - 1, 3, 2 * HEIGHT * peak + 2);
    });
    if (!audio.paused) requestAnimationFrame(draw);
  };
  audio.addEventListener("play", draw);
  audio.addEventListener("seeked", draw);
  canvas.onclick = (event) => {
    if (audio.duration) audio.currentTime = (audio.duration * event.offsetX) / canvas.clientWidth;
  };
  peaksOf(audio.src).then(
    (found) => {
      peaks = found;
      canvas.classList.add("drawn");
      draw();
    },
    () => canvas.replaceWith(word("no-clip")),
  );
  return canvas;
}

async function peaksOf(url) {
  const bytes = await (await fetch(url)).arrayBuffer();
  const samples = (await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes)).getChannelData(0);
  const peaks = new Array(BARS).fill(0);
  samples.forEach((sample, index) => {
    const bar = Math.floor((index * BARS) / samples.length);
    peaks[bar] = Math.max(peaks[bar], Math.abs(sample));
  });
  const loudest = Math.max(...peaks, 0.05);
  return peaks.map((peak) => (0.95 * peak) / loudest);
}
