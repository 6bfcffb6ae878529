// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's scale.

import { fill, make } from "./dom.js";
import { grouped } from "./format.js";

const TICK_PIXELS = 110;
const CHARACTER_PIXELS = 8;
const COUNT_SUFFIXES = ["", "k", "M", "G", "T"];
const TIME_SUFFIXES = [" µs", " ms", " s"];

/**
 * The least of 1, 2, 5, 10, 20, ... that is at least `least`.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/**
 * @param {HTMLElement} ruler
 * @param {import("./state.js").Extent} view
 * @param {number} width in pixels
 * @param {boolean} timed
 * @returns {number[]} where the ticks are
 */
export function drawRuler(ruler, { start, end }, width, timed) {
  const step = roundStep(((end - start) * TICK_PIXELS) / Math.max(width, 1));
  const suffixes = timed ? TIME_SUFFIXES : COUNT_SUFFIXES;
  const thousands = Math.min(Math.floor(Math.log10(step * 10) / 3), suffixes.length - 1);
  const first = Math.ceil(start / step);
  const count = Math.max(0, Math.ceil(end / step) - first);
  const ticks = Array.from({ length: count }, (_, index) => (first + index) * step);
  const labels = ticks.map((tick) => {
    const text = tick ? grouped(tick / 1000 ** thousands) + suffixes[thousands] : "0";
    const left = Math.round(((tick - start) * width) / (end - start));
    // Cut by the edge, 12M would read as 1.
    const label = make("span", "", left + (text.length + 1) * CHARACTER_PIXELS <= width && text);
    label.style.left = `${left}px`;
    return label;
  });
  fill(ruler, labels);
  return ticks;
}
