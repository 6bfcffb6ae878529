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
 * @property {number} [called] of an inlined frame, the frame that stands for its function
 */

/**
 * @typedef {object} SourceFile
 * @property {string} name
 * @property {Record<number, string>} text by line: the whole file, or the parts near its costs
 * @property {boolean} [ofBase] in a comparison, the file as the base had it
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
 * @property {number[]} [before] in a comparison, with `after`
 * @property {number[]} [after]
 * @property {string} note
 * @property {boolean[]} [merges] this and the rest are merge.js's: the node stands for several
 * @property {boolean[]} [absorbs] library frames were folded into the node
 * @property {number} [whole] what shares are of, where the root is one function
 * @property {boolean} [ofCallers] that function's callers are below it
 */

/**
 * Unlisted columns come last, and only a function's own view shows them.
 * @typedef {{name: string, kind: "cost" | "count" | "change" | "ratio" | "unlisted"}} Column
 */

/**
 * @typedef {object} Extras
 * @property {number} [to] in a table of calls, the callee's frame
 * @property {string} [remark] on a call: inlined or recursive
 * @property {string} [was] an edited line's text in the base
 */

/**
 * Frame (or -1), file (or -1), line, last line, depth, the place where there is no file, and a value
 * per column.
 * @typedef {[number, number, number, number, number, string, number[], Extras?]} Row
 */

/**
 * @typedef {object} Table
 * @property {Column[]} columns the first gives the rows' order
 * @property {boolean} nested the rows are a tree, each before those inside it
 * @property {Row[]} rows
 * @property {string} note on the rows that are left out
 * @property {string} [footnote]
 */

/**
 * Everything about one event, on one thread or on all.
 * @typedef {object} Scope
 * @property {string} eventName
 * @property {number} thread 0 for all
 * @property {string} event its noun
 * @property {boolean} timed costs are microseconds
 * @property {number} total
 * @property {number} [before] the base's total, in a comparison
 * @property {string[]} caveats
 * @property {TreeData} topDown
 * @property {TreeData} inverted
 * @property {Table} lines
 * @property {Table} functions
 * @property {Table} [loops]
 * @property {Table} calls each at its caller's frame and line
 * @property {Table} [ownCallers] like calls, but each at the nearest line of yours
 * @property {Table} [functionLines] a row for each line in each of its functions
 */

/**
 * @typedef {object} Profile
 * @property {string} command
 * @property {string} [base] in a comparison, names the base
 * @property {boolean} inverted how the graphs start
 * @property {{name: string, noun: string}[]} events
 * @property {{number: number, name: string, totals: number[]}[]} threads with a total per event
 * @property {Scope[]} scopes the first is of the first event and all threads
 * @property {string} note about the scopes
 * @property {import("./tracks.js").Timeline} [timeline]
 * @property {Frame[]} frames
 * @property {SourceFile[]} files
 */

/** @type {Profile} */
export const profile = JSON.parse(byId("profile").textContent ?? "");

export const VALUES = 6;
export const EXTRAS = 7;

/**
 * Stands in for a thread that has none of an event, or whose figures the page does not hold.
 * @param {Scope} ofAll the event's scope for all threads
 * @param {number} thread
 * @param {number} total
 * @returns {Scope}
 */
function emptyScope(ofAll, thread, total) {
  const why = total
    ? "This page is too large to hold every thread for every event. " +
      `--thread=${thread} --event=${ofAll.eventName} makes one for this pair.`
    : `This thread has no ${ofAll.event}.`;
  const note = total ? why : "";
  const tree = { depth: [0], frame: [0], total: [total], self: [0], note: "" };
  /** @type {(table: Table) => Table} */
  const emptied = ({ columns, nested }) => ({ columns, nested, rows: [], note });
  const { lines, functions, calls, loops } = ofAll;
  return {
    ...ofAll,
    thread,
    total,
    caveats: [why],
    topDown: tree,
    inverted: tree,
    lines: emptied(lines),
    functions: emptied(functions),
    calls: emptied(calls),
    loops: loops && emptied(loops),
    ownCallers: undefined,
    functionLines: undefined,
  };
}

export function currentScope() {
  const { events, threads, scopes } = profile;
  const event = Math.max(
    0,
    events.findIndex(({ name }) => name === state.event),
  );
  const thread = threads.find(({ number }) => `${number}` === state.thread);
  const ofEvent = scopes.filter(({ eventName }) => eventName === events[event].name);
  if (!thread) return ofEvent[0];
  const known = ofEvent.find((scope) => scope.thread === thread.number);
  if (!known) scopes.push(emptyScope(ofEvent[0], thread.number, thread.totals[event]));
  return known ?? scopes[scopes.length - 1];
}

/** @param {Table} table */
export function listedColumns({ columns }) {
  return columns.filter(({ kind }) => kind !== "unlisted");
}

/**
 * A function's values by the names of their columns, if the table has it.
 * @param {Table} functions
 * @param {number} called its frame
 * @returns {Record<string, number> | undefined}
 */
export function figuresOf({ rows, columns }, called) {
  const row = rows.find(([frame]) => frame === called);
  return row && Object.fromEntries(columns.map(({ name }, index) => [name, row[VALUES][index]]));
}

/** @typedef {{timed: boolean, event: string}} Measure */

/**
 * @param {number} cost
 * @param {Measure} measure
 */
export function exactCost(cost, { timed, event }) {
  if (cost === 1 && event === "instructions") return "1 instruction";
  return `${bareCost(cost, { timed, event })} ${event}`;
}

/**
 * @param {number} cost
 * @param {Measure} measure
 */
export function bareCost(cost, { timed }) {
  return timed ? duration(cost) : grouped(Math.round(cost));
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

/** @param {Frame} frame */
export function isLibrary(frame) {
  return frame.paint.startsWith("library");
}

/**
 * The frame that stands for a frame's function, whether that was called or inlined.
 * @param {number} frame
 */
export function calledFrame(frame) {
  return profile.frames[frame].called ?? frame;
}
