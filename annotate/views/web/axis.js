// SPDX-License-Identifier: GPL-2.0-or-later
// The timeline's data, and where it lies on an axis: that of its own clock, or that of wall time.
//
// Regions, marks and waits carry both clocks. Calls have only instructions, and are placed in wall
// time between the readings of both that their thread has. A wait is two readings with the same
// instructions, so it widens each call that it is in:
//
//     readings (instructions, µs)   (0, 0)  (100, 10)  (100, 510)  (200, 520)
//     a call from 50 to 150         lasts from 5 to 515

/** @import { Extent } from "./state.js" */

/**
 * What a wait was in, as frames, and the line of yours that led there.
 * @typedef {object} Cause
 * @property {number[]} path its calls, outermost first
 * @property {number} innermost
 * @property {number} called
 * @property {number} [caller]
 * @property {string} [place]
 * @property {string} [text]
 */

/**
 * Its track's index, its start and length, and the same two in microseconds from the track's origin.
 * @typedef {[number, number, number, number, number]} Timed
 */

/**
 * @typedef {object} Timeline
 * @property {boolean} timed its clock is wall time already
 * @property {string} event
 * @property {boolean} isCoarse short calls are merged into their callers
 * @property {{thread: number, name: string, origin: number}[]} tracks
 * @property {number[][]} calls track, start, length, frame, depth; each before those inside it
 * @property {{name: string, count: number, total: number, wall: number}[]} regions
 * @property {[...Timed, number, number, number?, number?][]} periods then the region; how many runs
 *   it stands for, or 0 for part of one; and for several, their instructions and microseconds
 * @property {[...Timed, string][]} marks
 * @property {[...Timed, number][]} waits then the cause
 * @property {Cause[]} causes
 * @property {Timed[]} readings
 * @property {string} notice what this kind of timeline cannot show
 * @property {string[]} notes
 */

/** @typedef {[clock: number, wall: number]} Reading */

const USUAL_MICROSECONDS_EACH = 0.001;

/**
 * How many items, from the first, pass a test that all later ones fail.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} passes
 */
export function countPassing(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Timeline} timeline
 * @returns {Reading[][]} for each track, rising in both clocks
 */
function trackReadings({ tracks, periods, marks, waits, readings }) {
  /** @type {Reading[][]} */
  const lists = tracks.map(() => []);
  for (const [track, start, length, wall, wallLength] of [readings, periods, marks, waits].flat()) {
    const began = tracks[track].origin + wall;
    lists[track].push([start, began]);
    if (length || wallLength) lists[track].push([start + length, began + wallLength]);
  }
  for (const list of lists) {
    list.sort((one, other) => one[0] - other[0] || one[1] - other[1]);
    for (let at = 1; at < list.length; at++) list[at][1] = Math.max(list[at][1], list[at - 1][1]);
  }
  return lists;
}

/**
 * The microseconds of an instruction, waits aside.
 * @param {Reading[][]} lists
 */
function meanPace(lists) {
  let [instructions, microseconds] = [0, 0];
  for (const list of lists) {
    for (let at = 1; at < list.length; at++) {
      if (list[at][0] === list[at - 1][0]) continue;
      instructions += list[at][0] - list[at - 1][0];
      microseconds += list[at][1] - list[at - 1][1];
    }
  }
  return microseconds / instructions || USUAL_MICROSECONDS_EACH;
}

/**
 * @param {Reading[]} list
 * @param {number} clock
 * @param {boolean} isLate whether it is after a wait at just that clock
 * @param {number} pace for what lies beyond the readings
 */
function wallAt(list, clock, isLate, pace) {
  const passed = countPassing(list, ([at]) => at < clock || (isLate && at === clock));
  const [before, after] = [list[passed - 1], list[passed]];
  if (before && after) pace = (after[1] - before[1]) / (after[0] - before[0]);
  const [at, wall] = before ?? after;
  return wall + (clock - at) * pace;
}

/** Both clocks of a timeline, each from 0. */
export class Clocks {
  firstClock = Infinity;
  firstWall = Infinity;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.readings = trackReadings(timeline);
    this.pace = meanPace(this.readings);
    /** Whether wall time is a second axis. */
    this.hasWall = !timeline.timed && this.readings.every((list) => list.length > 0);
    for (const [first] of this.readings.filter((list) => list.length > 0)) {
      this.firstClock = Math.min(this.firstClock, first[0]);
      this.firstWall = Math.min(this.firstWall, first[1]);
    }
    for (const call of timeline.calls.filter((it) => it[4] === 0)) {
      this.firstClock = Math.min(this.firstClock, call[1]);
      if (this.hasWall) this.firstWall = Math.min(this.firstWall, this.wallOfCall(call).start);
    }
    if (timeline.timed) this.firstClock = this.firstWall = 0;
  }

  /**
   * A call holds a wait at its very edge only where the timeline's own edge cut it there.
   * @param {number[]} call
   * @returns {Extent}
   */
  wallOfCall([track, start, length]) {
    const list = this.readings[track];
    const end = start + length;
    return {
      start: wallAt(list, start, start !== list[0][0], this.pace),
      end: wallAt(list, end, end === list[list.length - 1][0], this.pace),
    };
  }

  /**
   * @param {number[] | [...Timed, ...unknown[]]} record
   * @returns {Extent}
   */
  counted([, start, length]) {
    return { start: start - this.firstClock, end: start + length - this.firstClock };
  }

  /**
   * @param {[...Timed, ...unknown[]]} record
   * @returns {Extent}
   */
  measured([track, , , wall, wallLength]) {
    const start = this.timeline.tracks[track].origin + wall - this.firstWall;
    return { start, end: start + wallLength };
  }

  /**
   * @param {number[]} call
   * @returns {Extent}
   */
  estimated(call) {
    const { start, end } = this.wallOfCall(call);
    return { start: start - this.firstWall, end: end - this.firstWall };
  }
}
