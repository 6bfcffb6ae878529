// SPDX-License-Identifier: GPL-2.0-or-later
// The profile as the C side wrote it into the page, and its numbers and places as text.

import { byId } from "./dom.js";
import { compact, duration, grouped } from "./format.js";
import { state } from "./state.js";

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} [full] the whole name, where `name` is shortened
 * @property {string} about its kind and place
 * @property {string} paint
 */

/**
 * @typedef {object} SourceFile
 * @property {string} name
 * @property {Record<number, string>} text by line: the whole file, or the parts near its costs
 * @property {string} note
 */

/**
 * A call tree in pre-order, as columns. Node 0 is the root. What a node's self cost and children
 * do not add up to was left out.
 * @typedef {object} TreeData
 * @property {number[]} depth
 * @property {number[]} frame
 * @property {number[]} total
 * @property {number[]} self
 * @property {number[][]} [lines] each node's hottest lines, as file, line, cost, file, ...
 * @property {number[]} [before] in a comparison, with `after` and `paint`
 * @property {number[]} [after]
 * @property {string[]} [paint]
 * @property {string} note
 */

/** @typedef {{name: string, kind: "cost" | "count" | "change" | "ratio"}} Column */

/**
 * Frame (or -1), file (or -1), line, last line, depth, the place where there is no file, and a value
 * per column.
 * @typedef {[number, number, number, number, number, string, number[]]} Row
 */

/**
 * @typedef {object} Table
 * @property {Column[]} columns the first gives the rows' order
 * @property {boolean} nested the rows are a tree, each before those inside it
 * @property {Row[]} rows
 * @property {string} note
 */

/**
 * Everything about one choice in the selector: all threads, one thread, or another event.
 * @typedef {object} Scope
 * @property {string} id
 * @property {string} name
 * @property {number} thread 0 for all
 * @property {string} event
 * @property {boolean} timed costs are microseconds
 * @property {number} total
 * @property {number} [before] the base's total, in a comparison
 * @property {string[]} caveats
 * @property {TreeData} topDown
 * @property {TreeData} inverted
 * @property {Table} lines
 * @property {Table} functions
 * @property {Table} [loops]
 */

/**
 * @typedef {object} Profile
 * @property {string} command
 * @property {Scope[]} scopes
 * @property {string} note about the scopes
 * @property {import("./tracks.js").Timeline} [timeline]
 * @property {Frame[]} frames
 * @property {SourceFile[]} files
 */

/** @type {Profile} */
export const profile = JSON.parse(byId("profile").textContent ?? "");

export const VALUES = 6;

export function currentScope() {
  return profile.scopes.find((scope) => scope.id === state.scope) ?? profile.scopes[0];
}

/** @typedef {{timed: boolean, event: string}} Measure */

/**
 * @param {number} cost
 * @param {Measure} measure
 */
export function exactCost(cost, { timed, event }) {
  if (cost === 1 && event === "instructions") return "1 instruction";
  return `${timed ? duration(cost) : grouped(Math.round(cost))} ${event}`;
}

/**
 * @param {number} cost
 * @param {Measure} measure
 */
export function briefCost(cost, { timed }) {
  return timed ? duration(cost) : compact(cost);
}

/**
 * @param {number} file
 * @param {number} line
 * @param {number} [last]
 */
export function placeText(file, line, last = line) {
  if (file < 0) return "";
  return profile.files[file].name + (line ? `:${line}` : "") + (last > line ? `–${last}` : "");
}

/**
 * @param {number} file
 * @param {number} line
 */
export function lineText(file, line) {
  return profile.files[file]?.text[line]?.trim() ?? "";
}

/** @param {Frame} frame */
export function fullName(frame) {
  return frame.full ?? frame.name;
}

/** @param {Frame} frame */
export function isYours(frame) {
  return frame.paint.startsWith("mine");
}
