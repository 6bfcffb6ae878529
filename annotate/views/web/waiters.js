// SPDX-License-Identifier: GPL-2.0-or-later
// The calls that waits are in. One of few instructions is merged into its caller however long it
// waits, which in wall time would blame the caller. So it is put back, from the wait's own stack.

import { countPassing } from "./axis.js";
import { profile } from "./profile.js";

/** @import { TrackBox } from "./tracks.js" */

/**
 * @param {TrackBox} wait
 * @param {TrackBox[][]} rows the calls of its track, by depth
 * @returns {TrackBox[]}
 */
function missingCalls(wait, rows) {
  const path = wait.cause?.path ?? [];
  const middle = (wait.start + wait.end) / 2;
  let { start, end } = wait;
  let [drawn, known] = [0, 0];
  for (const row of rows) {
    const after = countPassing(row, (call) => call.start <= middle);
    const call = row[after - 1];
    if (!call || call.end <= middle) {
      [start, end] = [Math.max(start, call?.end ?? 0), Math.min(end, row[after]?.start ?? end)];
      break;
    }
    [start, end] = [Math.max(start, call.start), Math.min(end, call.end)];
    // A region may be drawn where the stack does not have it. Any other stranger is another call.
    const found = path.indexOf(call.frameIndex ?? 0, known);
    if (found < 0 && call.paint !== "region") return [];
    known = Math.max(known, found + 1);
    drawn++;
  }
  const { track, counted } = wait;
  const wall = { start, end };
  return (start < end ? path.slice(known) : []).map((frameIndex, below) => {
    const frame = profile.frames[frameIndex];
    const { name, paint } = frame;
    const call = { frame, frameIndex, depth: drawn + below, name, label: name, paint };
    const place = { ...wall, wall, counted, track, row: 0, lane: 0, weight: 0 };
    return { kind: "call", ...call, ...place, isWaitOnly: true };
  });
}

/**
 * @param {TrackBox[]} calls in wall time: by track and start, each before those inside it
 * @param {TrackBox[]} waits
 * @returns {TrackBox[]} in the same order
 */
export function withWaitingCalls(calls, waits) {
  /** @type {TrackBox[][][]} */
  const rows = [];
  for (const call of calls) ((rows[call.track] ??= [])[call.depth ?? 0] ??= []).push(call);
  const missing = waits.flatMap((wait) => missingCalls(wait, rows[wait.track] ?? []));
  return calls
    .concat(missing)
    .sort((one, other) => one.track - other.track || one.start - other.start);
}
