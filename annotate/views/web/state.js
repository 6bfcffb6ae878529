// SPDX-License-Identifier: GPL-2.0-or-later
// What is on show. It lives in the URL fragment, so links and the Back button work.

const DEFAULT_STATE = {
  view: "flame",
  thread: "",
  event: "",
  inverted: "",
  folded: "",
  function: "",
  search: "",
  zoom: "",
  frame: "",
  sort: "",
  scroll: "",
  file: "",
  line: "",
  window: "",
  range: "",
  track: "",
  box: "",
  axis: "",
  theme: "",
};
/** @typedef {typeof DEFAULT_STATE} State */

/** What each tab has for itself, and finds again when the user comes back to it. */
export const TAB_START = { search: "", sort: "", zoom: "", frame: "", scroll: "" };

// Browsers refuse a flood of history changes.
const SETTLE_MS = 150;

export const state = { ...DEFAULT_STATE };
let onStateChange = () => {};
let onLeave = () => {};
let settleTimer = 0;
/** @type {Map<string, {state: State, subject: string}>} */
const tabsLeft = new Map();

/** A zoom or a scroll means nothing once any of these has changed. */
function subjectOfTab() {
  const { thread, event, inverted, folded, range, track, axis } = state;
  const ofGraphs = ["flame", "function", "timeline"].includes(state.view);
  const ofTimeline = state.view === "timeline";
  return `${[thread, event, ofGraphs && [inverted, folded], ofTimeline && [range, track, axis]]}`;
}

function leaveTab() {
  tabsLeft.set(state.view, { state: { ...state }, subject: subjectOfTab() });
}

/** @param {string} view */
function enterTab(view) {
  Object.assign(state, TAB_START, { view });
  const left = tabsLeft.get(view);
  if (!left) return;
  const { search, sort, zoom, frame, scroll } = left.state;
  Object.assign(
    state,
    { search, sort },
    left.subject === subjectOfTab() && { zoom, frame, scroll },
  );
}

function readFragment() {
  leaveTab();
  const given = new URLSearchParams(location.hash.slice(1));
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(state))) {
    state[key] = given.get(key) ?? DEFAULT_STATE[key];
  }
}

/** @param {"pushState" | "replaceState"} method */
function writeFragment(method) {
  clearTimeout(settleTimer);
  settleTimer = 0;
  const changed = Object.entries(state).filter(
    ([key, value]) => value !== DEFAULT_STATE[/** @type {keyof State} */ (key)],
  );
  const fragment = `${new URLSearchParams(changed)}`;
  if (fragment === location.hash.slice(1)) return;
  try {
    history[method](null, "", `#${fragment}`);
  } catch {
    // A sandboxed preview has no history of its own. The page works without.
  }
}

/**
 * Takes a step that Back undoes.
 * @param {Partial<State>} changes
 */
export function go(changes) {
  onLeave();
  if (settleTimer) writeFragment("replaceState");
  if (changes.view && changes.view !== state.view) {
    leaveTab();
    enterTab(changes.view);
  }
  Object.assign(state, changes);
  writeFragment("pushState");
  onStateChange();
}

/**
 * Notes a change that is on the screen already.
 * @param {Partial<State>} changes
 */
export function remember(changes) {
  Object.assign(state, changes);
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => writeFragment("replaceState"), SETTLE_MS);
}

/**
 * Makes one of many small changes, such as a turn of the wheel.
 * @param {Partial<State>} changes
 */
export function adjust(changes) {
  remember(changes);
  onStateChange();
}

/**
 * Calls `render` now and after every change.
 * @param {() => void} render
 * @param {() => void} flush brings the state up to date, before a step leaves it
 * @param {Partial<State>} defaults where this page starts
 */
export function follow(render, flush, defaults) {
  onStateChange = render;
  onLeave = flush;
  Object.assign(DEFAULT_STATE, defaults);
  const reload = () => {
    readFragment();
    render();
  };
  addEventListener("hashchange", reload);
  reload();
}

/** @typedef {{start: number, end: number}} Extent */

/** @param {Extent} extent */
export function extentText({ start, end }) {
  return `${Number(start.toFixed(2))}_${Number(end.toFixed(2))}`;
}

/**
 * The part of `whole` that `text` names, if any.
 * @param {string} text
 * @param {Extent} whole
 * @returns {Extent | undefined}
 */
export function parseExtent(text, whole) {
  const [first, last] = text.split("_").map(Number);
  const start = Math.max(first, whole.start);
  const end = Math.min(last, whole.end);
  return start < end ? { start, end } : undefined;
}
