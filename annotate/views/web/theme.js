// SPDX-License-Identifier: GPL-2.0-or-later
// Light and dark, and the style sheets' colours for the canvas.

import { byId, make } from "./dom.js";

export const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {Map<string, {ground: string, ink: string, italic: boolean}>} */
const knownColours = new Map();

/** @param {string} choice "light", "dark", or anything else to follow the system */
export function isDark(choice) {
  return choice === "dark" || (choice !== "light" && SYSTEM_DARK.matches);
}

/** @param {string} choice */
export function applyTheme(choice) {
  const sheet = /** @type {HTMLStyleElement} */ (byId("dark"));
  const media = isDark(choice) ? "all" : "not all";
  if (sheet.media === media) return;
  sheet.media = media;
  knownColours.clear();
}

/** @param {string} paint a class of the palette */
export function colourOf(paint) {
  let colour = knownColours.get(paint);
  if (!colour) {
    const probe = document.body.appendChild(make("span", `paint ${paint}`));
    const style = getComputedStyle(probe);
    colour = { ground: style.fill, ink: style.color, italic: style.fontStyle === "italic" };
    knownColours.set(paint, colour);
    probe.remove();
  }
  return colour;
}
