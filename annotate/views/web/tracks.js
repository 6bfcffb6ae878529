// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's tracks as rows of boxes, on one axis.

import { duration, grouped } from "./format.js";
import { profile } from "./profile.js";
import { withWaitingCalls } from "./waiters.js";

/** @import { Cause, Clocks, Timed } from "./axis.js" */
/** @import { Box, Row } from "./painter.js" */
/** @import { Frame } from "./profile.js" */
/** @import { Extent } from "./state.js" */

/** @typedef {import("./axis.js").Timeline} Timeline */

/**
 * @typedef {object} Happening
 * @property {"heading" | "call" | "region" | "slow" | "mark" | "wait"} kind
 * @property {number} track
 * @property {number} lane its row among all those of its track
 * @property {string} name
 * @property {Extent} counted on the timeline's own clock
 * @property {Extent} [wall]
 * @property {number} weight of flags that coincide, the heaviest is shown
 * @property {Frame} [frame] of a call
 * @property {number} [frameIndex]
 * @property {number} [depth]
 * @property {boolean} [isWaitOnly] of the call, nothing but this wait was recorded
 * @property {Cause} [cause] of a wait
 * @property {number} [runs] of a region; 0 for part of one
 * @property {number[]} [sums] of several runs: instructions and microseconds
 * @property {number} [ratio] of a slow run to its region's mean
 * @property {TrackBox} [run] that a flag points out as slow
 * @property {TrackBox[]} [crowd] the flags that this one stands for, heaviest first
 *
 * @typedef {Box & Happening} TrackBox
 * @typedef {Row<TrackBox> & {all: TrackBox[]}} Lane `boxes` are those of `all` that are drawn
 */

const SLOW_RATIO = 2;
const MOST_SLOW_RUNS = 20;
// Beside the worst run, those that lost less than this share of its loss are noise.
const LEAST_SLOW_SHARE = 0.1;
const RARE_MARK_RATIO = 20;

/** @param {Extent} extent */
export function extentLength({ start, end }) {
  return end - start;
}

/**
 * @param {Happening["kind"]} kind
 * @param {number} track
 * @param {string} name
 * @param {Extent} extent
 * @returns {TrackBox}
 */
export function trackBox(kind, track, name, extent) {
  const { start, end } = extent;
  const [label, paint, counted] = [name, kind, extent];
  return { kind, track, name, label, paint, counted, start, end, row: 0, lane: 0, weight: 0 };
}

/**
 * Puts each box in the first row where it fits.
 * @param {TrackBox[]} boxes in order of start, outer ones first
 */
function nestedRows(boxes) {
  /** @type {TrackBox[][]} */
  const rows = [];
  for (const box of boxes) {
    const free = rows.find((row) => row[row.length - 1].end <= box.start);
    if (free) free.push(box);
    else rows.push([box]);
  }
  return rows;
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
 * The regions that run inside themselves. Their mean is not that of a run.
 * @param {Timeline["periods"]} periods by track, then by start
 */
function recursiveRegions(periods) {
  /** @type {Map<number, {track: number, end: number}>} */
  const latest = new Map();
  /** @type {Set<number>} */
  const found = new Set();
  for (const [track, start, length, , , region] of periods) {
    const last = latest.get(region);
    if (last?.track === track && start < last.end) found.add(region);
    latest.set(region, { track, end: start + length });
  }
  return found;
}

export class Tracks {
  whole = { start: 0, end: 1 };

  /**
   * @param {Clocks} clocks
   * @param {boolean} onWall
   */
  constructor(clocks, onWall) {
    const { timeline } = clocks;
    this.clocks = clocks;
    this.onWall = onWall;
    this.measure = onWall ? { timed: true, event: "wall time" } : timeline;
    this.calls = timeline.calls.map((call) => this.callBox(call));
    this.recursive = recursiveRegions(timeline.periods);
    this.runs = timeline.periods.map((period) => this.runBox(period));
    this.slow = this.flagSlowRuns();
    this.marks = this.markBoxes();
    this.waits = timeline.waits.map((wait) => this.waitBox(wait));
    if (onWall && timeline.isCoarse) this.calls = withWaitingCalls(this.calls, this.waits);
    /** For each track, everything below its heading. */
    this.lanes = this.arrangeLanes();
    for (const { all } of this.lanes.flat()) {
      this.whole.end = Math.max(this.whole.end, all[all.length - 1].end);
    }
  }

  /**
   * @param {Happening["kind"]} kind
   * @param {[...Timed, ...unknown[]]} record
   * @param {string} name
   * @returns {TrackBox}
   */
  timedBox(kind, record, name) {
    const [counted, wall] = [this.clocks.counted(record), this.clocks.measured(record)];
    return { ...trackBox(kind, record[0], name, this.onWall ? wall : counted), counted, wall };
  }

  /** @param {number[]} call */
  callBox(call) {
    const [track, , , frameIndex, depth] = call;
    const frame = profile.frames[frameIndex];
    const counted = this.clocks.counted(call);
    const wall = this.onWall ? this.clocks.estimated(call) : undefined;
    const box = trackBox("call", track, frame.name, wall ?? counted);
    return Object.assign(box, { paint: frame.paint, frame, frameIndex, depth, counted, wall });
  }

  /** @param {Timeline["periods"][number]} period */
  runBox(period) {
    const [, , , , , index, runs, instructions = 0, microseconds = 0] = period;
    const { name, count, total, wall } = this.clocks.timeline.regions[index];
    const box = { ...this.timedBox("region", period, name), runs };
    const mean = (this.onWall ? wall : total) / count;
    const hasMean = count > SLOW_RATIO && mean > 0 && !this.recursive.has(index);
    if (runs === 1 && hasMean && extentLength(box) > SLOW_RATIO * mean) {
      return { ...box, ratio: extentLength(box) / mean, weight: extentLength(box) - mean };
    }
    if (runs === 0) return { ...box, label: `${name} (part)` };
    if (runs === 1) return box;
    const sums = [instructions, microseconds];
    return { ...box, label: `${runs} × ${name}`, paint: "many-runs", sums };
  }

  /** A flag shows at any zoom, where the run itself may be under a pixel. */
  flagSlowRuns() {
    const slow = this.runs.filter((run) => run.ratio).sort((a, b) => b.weight - a.weight);
    const worst = slow
      .slice(0, MOST_SLOW_RUNS)
      .filter((run) => run.weight >= LEAST_SLOW_SHARE * slow[0].weight);
    return worst.map((run) => {
      run.paint = "slow";
      const label = `${run.name}: ${grouped(run.ratio ?? 0)}× its mean`;
      return /** @type {TrackBox} */ ({ ...run, kind: "slow", end: run.start, label, run });
    });
  }

  markBoxes() {
    const { marks } = this.clocks.timeline;
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const mark of marks) counts.set(mark[5], (counts.get(mark[5]) ?? 0) + 1);
    return marks.map((mark) => ({
      ...this.timedBox("mark", mark, mark[5]),
      weight: 1 / (counts.get(mark[5]) ?? 1),
    }));
  }

  /** @param {Timeline["waits"][number]} wait */
  waitBox(wait) {
    const [, , , , weight, index] = wait;
    const cause = this.clocks.timeline.causes[index];
    const { name } = profile.frames[cause.called];
    const label = `${duration(weight)} in ${name}${cause.place ? ` at ${cause.place}` : ""}`;
    return { ...this.timedBox("wait", wait, name), paint: "blocked", label, cause, weight };
  }

  /** @returns {Lane[][]} */
  arrangeLanes() {
    const { tracks } = this.clocks.timeline;
    const commonest = this.marks.reduce((least, mark) => Math.min(least, mark.weight), 1);
    /** @param {TrackBox} mark */
    const isRare = (mark) => mark.weight >= RARE_MARK_RATIO * commonest;
    const [rare, common, waits, slow, runs] = [
      this.marks.filter(isRare),
      this.marks.filter((mark) => !isRare(mark)),
      this.waits,
      this.slow,
      this.runs,
    ].map((boxes) => byTrack(boxes, tracks.length));
    /** @type {TrackBox[][][]} */
    const calls = tracks.map(() => []);
    for (const call of this.calls) (calls[call.track][call.depth ?? 0] ??= []).push(call);
    return tracks.map((_, track) => {
      const above = [rare[track], common[track], waits[track], slow[track]];
      const rows = [...above, ...nestedRows(runs[track]), ...calls[track]];
      return rows.filter((all) => all?.length).map((all, lane) => this.laneOf(all, lane));
    });
  }

  /**
   * @param {TrackBox[]} all
   * @param {number} lane
   * @returns {Lane}
   */
  laneOf(all, lane) {
    for (const box of all) box.lane = lane;
    const { kind } = all[0];
    const areFlags = kind === "mark" || kind === "slow" || (kind === "wait" && !this.measure.timed);
    return { all, boxes: all, style: areFlags ? "instants" : undefined };
  }
}
