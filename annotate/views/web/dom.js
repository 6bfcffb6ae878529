// SPDX-License-Identifier: GPL-2.0-or-later
// Making and finding elements. Text only ever enters the page as text nodes.

/** @typedef {Node | string | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children those that are false are left out
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child !== false) element.append(child);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Child} label
 * @param {string} className
 * @param {() => void} action
 */
export function button(label, className, action) {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

/** @param {number} share from 0 to 1 */
export function bar(share) {
  const filled = make("span", "");
  filled.style.width = `${Math.min(100, 100 * Math.abs(share))}%`;
  return make("span", share < 0 ? "bar falling" : "bar", filled);
}

/** @param {string} paint */
export function swatch(paint) {
  const element = /** @type {Element} */ (document.querySelector(".swatch")?.cloneNode(true));
  element.setAttribute("class", `swatch ${paint}`);
  return element;
}
