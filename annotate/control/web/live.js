// SPDX-License-Identifier: GPL-2.0-or-later
// The Record and Stop buttons. The server holds the state; this shows it.

/**
 * @typedef {object} RunState
 * @property {number} pid
 * @property {string} command
 * @property {boolean} ended
 * @property {boolean} recording
 * @property {string | null} error
 * @property {string[]} stretches the paths of the recorded profiles
 */

const POLL_MS = 1000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

const recordButton = element("record", HTMLButtonElement);
const stopButton = element("stop", HTMLButtonElement);
const statusLine = element("status", HTMLOutputElement);
const errorLine = element("error", HTMLParagraphElement);
const chooser = element("stretches", HTMLSelectElement);
const saveLink = element("save", HTMLAnchorElement);
const view = element("view", HTMLIFrameElement);

/** Rises with each request, so that only the newest one's answer is shown. */
let latest = 0;
/** When this page started the recording under way, or 0. */
let recordingSince = 0;

function showChosenStretch() {
  const address = `stretch/${chooser.selectedIndex + 1}`;
  view.src = `${address}#view=timeline`;
  saveLink.href = address;
  saveLink.download = `flamegrind-recording-${chooser.selectedIndex + 1}.html`;
  view.hidden = saveLink.hidden = chooser.hidden = false;
  element("welcome", HTMLElement).hidden = true;
}

/** @param {string[]} paths */
function listStretches(paths) {
  if (paths.length === chooser.length) return;
  chooser.replaceChildren(
    ...paths.map((path, index) => new Option(`${index + 1}: ${path.split("/").pop()}`)),
  );
  chooser.selectedIndex = paths.length - 1;
  showChosenStretch();
}

/** @param {RunState} state */
function describe(state) {
  if (state.ended && state.recording)
    return `Process ${state.pid} ended while recording. The stretch is in its last profile.`;
  if (state.ended) return `Process ${state.pid} has ended.`;
  if (!state.recording) return `Process ${state.pid} is running.`;
  if (!recordingSince) return "Recording…";
  return `Recording… ${Math.round((performance.now() - recordingSince) / 1000)} s`;
}

/** @param {RunState} state */
function show(state) {
  if (!state.recording) recordingSince = 0;
  document.title = `${state.command} · Flamegrind`;
  element("command", HTMLElement).textContent = state.command;
  recordButton.disabled = state.ended || state.recording;
  stopButton.disabled = state.ended || !state.recording;
  statusLine.textContent = describe(state);
  statusLine.classList.toggle("recording", state.recording && !state.ended);
  listStretches(state.stretches);
}

/**
 * Shows the server's answer, then keeps polling until the next request.
 * @param {string} path
 * @param {"GET" | "POST"} method
 */
async function request(path, method) {
  const mine = ++latest;
  try {
    const response = await fetch(path, { method });
    if (!response.ok) throw new Error(await response.text());
    /** @type {RunState} */
    const state = await response.json();
    if (mine !== latest) return;
    if (path === "record" && !state.error) recordingSince = performance.now();
    if (method === "POST") {
      errorLine.textContent = state.error;
      errorLine.hidden = !state.error || state.ended;
    }
    show(state);
    if (!state.ended) setTimeout(() => mine === latest && request("state", "GET"), POLL_MS);
  } catch {
    recordButton.disabled = stopButton.disabled = true;
    statusLine.classList.remove("recording");
    statusLine.textContent = "The server has ended. Run flamegrind_control serve again.";
  }
}

/**
 * @param {string} action
 * @param {string} meanwhile
 */
function press(action, meanwhile) {
  recordButton.disabled = stopButton.disabled = true;
  statusLine.textContent = meanwhile;
  request(action, "POST");
}

recordButton.addEventListener("click", () => press("record", "Starting…"));
stopButton.addEventListener("click", () => press("stop", "Writing the profile…"));
chooser.addEventListener("change", showChosenStretch);
request("refresh", "POST");
