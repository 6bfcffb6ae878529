// SPDX-License-Identifier: GPL-2.0-or-later
// The current tab's scroll: kept in the state, and moved by keys.

import { remember, state } from "./state.js";

/**
 * What scrolls in a tab.
 * @typedef {object} Scroller
 * @property {HTMLElement} element
 * @property {() => void} [home] scrolls to where the content starts, if that is not the top
 * @property {(top: number) => void} [extend] loads enough content to scroll this far
 */

const SCROLL_STEP = 40;
const SCROLL_PAGE = 0.85;

/** @type {{scroller: Scroller, top: number, asked: string} | undefined} */
let placed;

/** Notes a scroll that the user made. */
export function noteScroll() {
  const top = Math.round(placed?.scroller.element.scrollTop ?? 0);
  if (!placed || top === placed.top) return;
  placed.top = top;
  placed.asked = `${top}`;
  remember({ scroll: placed.asked });
}

/**
 * Scrolls to where the state says, unless the user is there already: the browser keeps a place
 * better through a resize.
 * @param {Scroller | undefined} scroller
 * @param {boolean} isFresh its content was replaced
 */
export function restoreScroll(scroller, isFresh) {
  if (!isFresh && scroller === placed?.scroller && state.scroll === placed?.asked) return;
  placed = undefined;
  if (!scroller) return;
  const { element, home, extend } = scroller;
  const top = Number(state.scroll) || 0;
  extend?.(top);
  if (state.scroll === "" && home) home();
  else element.scrollTop = top;
  placed = { scroller, top: Math.round(element.scrollTop), asked: state.scroll };
}

/**
 * @param {HTMLElement} element
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key scrolls
 */
export function scrollByKey(element, { key, shiftKey }) {
  const page = SCROLL_PAGE * element.clientHeight;
  /** @type {Record<string, [number, number] | undefined>} */
  const moves = {
    ArrowLeft: [-SCROLL_STEP, 0],
    ArrowRight: [SCROLL_STEP, 0],
    ArrowUp: [0, -SCROLL_STEP],
    ArrowDown: [0, SCROLL_STEP],
    PageUp: [0, -page],
    PageDown: [0, page],
    " ": [0, shiftKey ? -page : page],
    Home: [0, -element.scrollHeight],
    End: [0, element.scrollHeight],
  };
  const move = moves[key];
  if (move) element.scrollBy(...move);
  return Boolean(move);
}
