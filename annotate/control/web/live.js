// SPDX-License-Identifier: GPL-2.0-or-later
// The Record and Stop buttons. The server holds the state; this shows it.

/**
 * @typedef {object} RunState
 * @property {number} pid
 * @property {string} command
 * @property {boolean} ended
 * @property {boolean} recording
 * @property {boolean} lost it ended during a recording, and wrote no profile
 * @property {string | null} error
 * @property {string[]} stretches the paths of the recorded profiles
 * @property {string[][]} remarks on each, what it leaves out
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
const remarksLine = element("remarks", HTMLParagraphElement);
const chooser = element("stretches", HTMLSelectElement);
const saveLink = element("save", HTMLAnchorElement);
const view = element("view", HTMLIFrameElement);

/** Rises with each request, so that only the newest one's answer is shown. */
let latest = 0;
/** When this page started the recording under way, or 0. */
let recordingSince = 0;
let wasPressed = false;
/** @type {string[][]} */
let remarks = [];

/**
 * Puts a stretch's name on the page, and in its address for a reload.
 * @param {number} number from 1
 */
function nameStretch(number) {
  chooser.selectedIndex = number - 1;
  saveLink.href = `stretch/${number}`;
  saveLink.download = `flamegrind-recording-${number}.html`;
  remarksLine.textContent = remarks[number - 1].join(" ");
  remarksLine.hidden = !remarksLine.textContent;
  history.replaceState(null, "", `#${number}`);
}

function stretchInFrame() {
  return Number(view.contentDocument?.location.pathname.split("/").pop());
}

/** @param {number} number from 1 */
function showStretch(number) {
  view.classList.toggle("loading", number !== stretchInFrame());
  view.src = `stretch/${number}#view=timeline`;
  nameStretch(number);
  view.hidden = saveLink.hidden = chooser.hidden = false;
  element("welcome", HTMLElement).hidden = true;
}

/** Back and Forward change the frame's document without asking, so the name follows that. */
function followFrame() {
  const number = stretchInFrame();
  view.classList.remove("loading");
  if (!remarks[number - 1]) return;
  nameStretch(number);
  view.contentWindow?.addEventListener("pagehide", () => view.classList.add("loading"));
}

/** @param {RunState} state */
function listStretches(state) {
  const paths = state.stretches;
  if (paths.length === chooser.length) return;
  const remembered = chooser.length ? 0 : Number(location.hash.slice(1));
  remarks = state.remarks;
  chooser.replaceChildren(
    ...paths.map((path, index) => new Option(`${index + 1}: ${path.split("/").pop()}`)),
  );
  showStretch(paths[remembered - 1] ? remembered : paths.length);
}

/** @param {RunState} state */
function describe(state) {
  if (state.lost) {
    return `Process ${state.pid} has ended without writing a profile, as after kill -9. The recording is lost.`;
  }
  if (state.ended && state.recording) return `Process ${state.pid} is writing its last profile…`;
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
  // A disabled button drops the focus, which the next one takes.
  if (wasPressed && document.activeElement === document.body) {
    (state.recording ? stopButton : recordButton).focus();
  }
  wasPressed = false;
  statusLine.textContent = describe(state);
  statusLine.classList.toggle("recording", state.recording && !state.ended);
  statusLine.classList.toggle("lost", state.lost);
  listStretches(state);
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
    if (state.ended && !state.recording) return;
  } catch {
    if (mine !== latest) return;
    recordButton.disabled = stopButton.disabled = true;
    statusLine.classList.remove("recording");
    statusLine.textContent =
      "The server does not answer; trying again. If it has ended, run flamegrind_control serve.";
  }
  setTimeout(() => mine === latest && request("state", "GET"), POLL_MS);
}

/**
 * @param {string} action
 * @param {string} meanwhile
 */
function press(action, meanwhile) {
  wasPressed = true;
  recordButton.blur();
  stopButton.blur();
  recordButton.disabled = stopButton.disabled = true;
  statusLine.textContent = meanwhile;
  request(action, "POST");
}

recordButton.addEventListener("click", () => press("record", "Starting…"));
stopButton.addEventListener("click", () => press("stop", "Writing the profile…"));
chooser.addEventListener("change", () => showStretch(chooser.selectedIndex + 1));
view.addEventListener("load", followFrame);
request("refresh", "POST");
