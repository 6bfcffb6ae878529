// SPDX-License-Identifier: GPL-2.0-or-later
// What is on show. It lives in the URL fragment, so links and the Back button work.

const DEFAULT_STATE = {
  view: "flame",
  scope: "",
  inverted: "",
  search: "",
  zoom: "",
  frame: "",
  sort: "",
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

// Browsers refuse a flood of history changes.
const SETTLE_MS = 150;

export const state = { ...DEFAULT_STATE };
let onStateChange = () => {};
let settleTimer = 0;

function readFragment() {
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
  if (settleTimer) writeFragment("replaceState");
  Object.assign(state, changes);
  writeFragment("pushState");
  onStateChange();
}

/**
 * Makes one of many small changes, such as a turn of the wheel.
 * @param {Partial<State>} changes
 */
export function adjust(changes) {
  Object.assign(state, changes);
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => writeFragment("replaceState"), SETTLE_MS);
  onStateChange();
}

/**
 * Calls `render` now and after every change.
 * @param {() => void} render
 */
export function follow(render) {
  onStateChange = render;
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
