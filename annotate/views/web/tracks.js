// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's tracks as rows of boxes, and the call tree of a range of them.

/** @import { Box, Row } from "./painter.js" */
/** @import { Frame, TreeData } from "./profile.js" */
/** @import { Extent } from "./state.js" */

import { profile } from "./profile.js";

/**
 * Every row starts with its track's index, its start and its length.
 * @typedef {object} Timeline
 * @property {boolean} timed
 * @property {string} event
 * @property {{thread: number, name: string}[]} tracks
 * @property {number[][]} calls then frame and depth; each comes before those inside it
 * @property {[number, number, number, string, number, number][]} periods then name, wall, length
 * @property {[number, number, number, string, number][]} marks then name and wall
 * @property {number[][]} waits then frame, wall and wall length
 * @property {string} note
 */

/**
 * @typedef {object} Happening
 * @property {"heading" | "call" | "region" | "mark" | "blocked"} kind
 * @property {number} track
 * @property {Frame} [frame]
 * @property {number} [wall] when it began, in microseconds
 * @property {number} [wallLength]
 *
 * @typedef {Box & Happening} TrackBox
 */

/**
 * Puts each box in the first row where it fits.
 * @param {TrackBox[]} boxes in order of start, outer ones first
 */
function nestedRows(boxes) {
  /** @type {Row<TrackBox>[]} */
  const rows = [];
  for (const box of boxes) {
    const free = rows.find((row) => row.boxes[row.boxes.length - 1].end <= box.start);
    if (free) free.boxes.push(box);
    else rows.push({ boxes: [box] });
  }
  return rows;
}

/**
 * @param {Happening["kind"]} kind
 * @param {[number, number, number, ...unknown[]] | number[]} record
 * @param {string | number} what a name or a frame
 * @returns {TrackBox}
 */
function trackBox(kind, [track, start, length], what) {
  const frame = typeof what === "number" ? profile.frames[what] : undefined;
  const paint = frame && kind === "call" ? frame.paint : kind;
  return {
    kind,
    track,
    frame,
    paint,
    label: frame?.name ?? `${what}`,
    start,
    end: start + length,
    row: 0,
  };
}

/**
 * @param {TrackBox[]} boxes
 * @param {number} count of tracks
 */
function byTrack(boxes, count) {
  /** @type {TrackBox[][]} */
  const lists = Array.from({ length: count }, () => []);
  boxes.sort((one, other) => one.start - other.start || other.end - one.end);
  for (const box of boxes) lists[box.track].push(box);
  return lists;
}

/**
 * @param {Timeline} timeline
 * @returns {Row<TrackBox>[][]} for each track, everything below its heading
 */
export function trackRows({ tracks, calls, periods, marks, waits, timed }) {
  const [flags, stops, regions] = [
    marks.map((it) => ({ ...trackBox("mark", it, it[3]), wall: it[4] })),
    waits.map((it) => ({ ...trackBox("blocked", it, it[3]), wall: it[4], wallLength: it[5] })),
    periods.map((it) => ({ ...trackBox("region", it, it[3]), wall: it[4], wallLength: it[5] })),
  ].map((boxes) => byTrack(boxes, tracks.length));
  /** @type {Row<TrackBox>[][]} */
  const callRows = tracks.map(() => []);
  for (const call of calls) {
    (callRows[call[0]][call[4]] ??= { boxes: [] }).boxes.push(trackBox("call", call, call[3]));
  }
  return tracks.map((_, track) => {
    /** @type {Row<TrackBox>[]} */
    const lanes = [
      { boxes: flags[track], style: "instants" },
      { boxes: stops[track], style: timed ? undefined : "instants" },
    ];
    const used = lanes.filter((row) => row.boxes.length);
    return [...used, ...nestedRows(regions[track]), ...callRows[track]];
  });
}

/** @typedef {{frame: number, total: number, self: number, children: Map<number, Sum>}} Sum */

/**
 * @param {Sum | undefined} parent
 * @param {number} frame
 * @returns {Sum}
 */
function childSum(parent, frame) {
  const child = parent?.children.get(frame) ?? { frame, total: 0, self: 0, children: new Map() };
  parent?.children.set(frame, child);
  return child;
}

/**
 * Visits a tree in pre-order, the largest child first.
 * @param {Sum} root
 * @param {(path: Sum[]) => void} visit
 */
function walkSums(root, visit) {
  /** @type {Sum[]} */
  const path = [];
  const waiting = [{ sum: root, depth: 0 }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    path.length = next.depth;
    path.push(next.sum);
    visit(path);
    const children = [...next.sum.children.values()].sort((a, b) => a.total - b.total);
    for (const sum of children) waiting.push({ sum, depth: path.length });
  }
}

/** @param {Sum} root */
function invertSums(root) {
  const inverted = { ...childSum(undefined, root.frame), total: root.total };
  walkSums(root, (path) => {
    const { self } = path[path.length - 1];
    let sum = inverted;
    for (let depth = path.length - 1; depth > 0 && self > 0; depth--) {
      sum = childSum(sum, path[depth].frame);
      sum.total += self;
    }
    sum.self += self;
  });
  return inverted;
}

/**
 * @param {Timeline} timeline
 * @param {Set<number>} tracks
 * @param {Extent} range
 * @param {boolean} inverted
 */
export function rangeTree({ calls }, tracks, range, inverted) {
  const root = childSum(undefined, 0);
  const path = [root];
  for (const [track, start, length, frame, depth] of calls) {
    const cost = Math.min(start + length, range.end) - Math.max(start, range.start);
    if (cost <= 0 || !tracks.has(track)) continue;
    const sum = (path[depth + 1] = childSum(path[depth], frame));
    sum.total += cost;
    sum.self += cost;
    if (depth > 0) path[depth].self -= cost;
    else root.total += cost;
  }
  /** @type {TreeData} */
  const data = { depth: [], frame: [], total: [], self: [], note: "" };
  walkSums(inverted ? invertSums(root) : root, (sums) => {
    const { frame, total, self } = sums[sums.length - 1];
    data.depth.push(sums.length - 1);
    data.frame.push(frame);
    data.total.push(total);
    data.self.push(self);
  });
  return data;
}
