// SPDX-License-Identifier: GPL-2.0-or-later
// Which of a lane's flags are drawn. Where several fall together, the one that matters most stands
// for them: the longest wait, the slowest run, the rarest mark.

import { duration } from "./format.js";

/** @import { TrackBox } from "./tracks.js" */

export const FLAG_PIXELS = 7;
const WAIT_LABEL_PIXELS = 400;
const SLIGHT_SHARE = 0.01;
const NOTABLE_FLAG_SHARE = 0.1;
const MOST_NOTABLE = 3;
const SHORTEST_LABELLED_WAIT = 1000;

/**
 * Those of a crowd that deserve a mention.
 * @param {TrackBox} flag
 */
export function notableFlags(flag) {
  const crowd = flag.crowd ?? [flag];
  return crowd.slice(0, MOST_NOTABLE).filter((it) => it.weight >= NOTABLE_FLAG_SHARE * flag.weight);
}

/**
 * @param {TrackBox[]} crowd in order of start
 * @returns {TrackBox}
 */
function flagFor(crowd) {
  const { start } = crowd[0];
  if (crowd.length === 1) return crowd[0];
  crowd.sort((one, other) => other.weight - one.weight);
  const flag = { ...crowd[0], start, end: start, crowd };
  const others = flag.kind === "wait" ? notableFlags(flag).slice(1) : [];
  for (const { weight, name } of others) {
    if (weight >= SHORTEST_LABELLED_WAIT) flag.label += `, ${duration(weight)} in ${name}`;
  }
  return flag;
}

/**
 * @param {TrackBox[]} flags in order
 * @param {number} pixel how much of the axis one is
 */
export function gatherFlags(flags, pixel) {
  /** @type {TrackBox[][]} */
  const crowds = [];
  let heaviest = 0;
  for (const flag of flags) {
    const crowd = crowds.at(-1);
    // A slight wait must not cut short the label of a long one.
    const isSlight = flag.kind === "wait" && flag.weight < SLIGHT_SHARE * heaviest;
    const reach = (isSlight ? WAIT_LABEL_PIXELS : FLAG_PIXELS) * pixel;
    const joins = crowd && flag.start - crowd[0].start < reach;
    if (joins) crowd.push(flag);
    else crowds.push([flag]);
    heaviest = Math.max(joins ? heaviest : 0, flag.weight);
  }
  return crowds.map(flagFor);
}
