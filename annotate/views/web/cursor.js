// SPDX-License-Identifier: GPL-2.0-or-later
// The selected box of the timeline: its name in the URL, and where the arrow keys lead from it.

import { countPassing } from "./axis.js";

/** @import { Row } from "./painter.js" */
/** @import { Extent } from "./state.js" */
/** @import { TrackBox } from "./tracks.js" */

/** @param {TrackBox} box */
export function boxKey({ track, lane, start }) {
  return `${track}_${lane}_${start}`;
}

/**
 * The box at a position, or else the nearest.
 * @param {TrackBox[]} boxes
 * @param {number} position
 */
function nearestBox(boxes, position) {
  const begun = countPassing(boxes, (box) => box.start <= position);
  const [before, after] = [boxes[begun - 1], boxes[begun]];
  if (!before || !after) return before ?? after;
  return position - before.end <= after.start - position ? before : after;
}

/**
 * @param {Row<TrackBox>[]} rows
 * @param {string} key
 * @returns {TrackBox | undefined}
 */
export function boxWithKey(rows, key) {
  const [track, lane, start] = key.split("_").map(Number);
  const row = rows.find(({ boxes: [first] }) => first?.track === track && first.lane === lane);
  return row?.boxes[Math.max(0, countPassing(row.boxes, (box) => box.start <= start) - 1)];
}

/**
 * Up and down lead to the largest box that shares some of the axis with this one, in the view.
 * @param {TrackBox[]} boxes
 * @param {Extent} from
 * @param {Extent} view
 */
function boxBeside(boxes, from, view) {
  const [start, end] = [Math.max(from.start, view.start), Math.min(from.end, view.end)];
  /** @param {TrackBox} box */
  const size = (box) => Math.min(box.end, end) - Math.max(box.start, start) || box.weight;
  const sharing = boxes.filter((box) => box.start <= end && box.end >= start);
  if (sharing.length === 0) return nearestBox(boxes, (start + end) / 2);
  return sharing.reduce((best, box) => (size(box) > size(best) ? box : best));
}

/**
 * @param {Row<TrackBox>[]} rows
 * @param {TrackBox} from
 * @param {string} key an arrow key
 * @param {Extent} view
 * @returns {TrackBox | undefined}
 */
export function boxByArrow(rows, from, key, view) {
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  const { boxes } = rows[from.row];
  if (key === "ArrowLeft" || key === "ArrowRight") return boxes[boxes.indexOf(from) + step];
  let row = from.row + step;
  while (rows[row]?.boxes.length === 0) row += step;
  return rows[row] && boxBeside(rows[row].boxes, from, view);
}
