// SPDX-License-Identifier: GPL-2.0-or-later
// Draws rows of boxes on a canvas, in time that follows the pixels and not the boxes.

import { clipped } from "./format.js";
import { colourOf } from "./theme.js";

/** @import { Extent } from "./state.js" */

/** @typedef {Extent & {row: number, label: string, paint: string}} Box */

/**
 * @template {Box} B
 * @typedef {object} Row
 * @property {B[]} boxes in order, without overlap
 * @property {B[]} [matches] during a search, the boxes that stand out
 * @property {"heading" | "instants"} [style]
 */

export const ROW_HEIGHT = 20;
const BOX_HEIGHT = ROW_HEIGHT - 1;
const LABEL_MARGIN = 5;
const NARROWEST_BOX = 2;
const VEIL_OPACITY = 0.5;
const FLAG_RADIUS = 5;
const BOX_FONT = '11.5px ui-monospace, "Cascadia Mono", Menlo, Consolas, monospace';

/**
 * The index of the first box that does not end before `position`.
 * @param {Extent[]} boxes
 * @param {number} position
 * @param {number} low where to start looking
 */
function firstReaching(boxes, position, low = 0) {
  let high = boxes.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (boxes[middle].end < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Painter {
  width = 0;
  height = 0;
  view = { start: 0, end: 1 };
  scale = 1;
  letterWidth = 7;
  colour = "";

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {Extent} view
   */
  begin(width, height, view) {
    const { pen } = this;
    const { canvas } = pen;
    Object.assign(this, { width, height, view, scale: width / (view.end - view.start) });
    const [columns, lines] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== columns) canvas.width = columns;
    if (canvas.height !== lines) canvas.height = lines;
    canvas.style.width = `${width}px`;
    canvas.style.height = `${height}px`;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    this.colour = "";
    pen.font = BOX_FONT;
    pen.textBaseline = "middle";
    this.letterWidth = pen.measureText("m").width;
  }

  /**
   * The canvas parses each colour that it is given, even the one that it has.
   * @param {string} colour
   */
  use(colour) {
    if (colour !== this.colour) this.pen.fillStyle = this.colour = colour;
  }

  /** @param {number} position */
  x(position) {
    return Math.round(Math.min(this.width, Math.max(0, (position - this.view.start) * this.scale)));
  }

  /**
   * @template {Box} B
   * @param {Row<B>} row
   * @param {number} position
   */
  find({ boxes, style }, position) {
    const slack = (style === "instants" ? FLAG_RADIUS : 1) / this.scale;
    for (const reach of [0, slack]) {
      const box = boxes[firstReaching(boxes, position - reach)];
      if (box && box.start <= position + reach) return box;
    }
    return undefined;
  }

  /**
   * @param {Row<Box>} row
   * @param {number} y
   */
  row({ boxes, matches, style }, y) {
    if (style === "heading") return this.heading(boxes[0], y);
    if (style === "instants") return this.instants(boxes, y);
    this.boxes(boxes, y);
    if (!matches) return;
    this.veil(0, y, this.width, ROW_HEIGHT);
    this.boxes(matches, y, "match");
  }

  /** @param {[x: number, y: number, width: number, height: number]} area */
  veil(...area) {
    this.pen.globalAlpha = VEIL_OPACITY;
    this.use(colourOf("paper").ground);
    this.pen.fillRect(...area);
    this.pen.globalAlpha = 1;
  }

  /**
   * Neighbours too thin to tell apart are drawn as one.
   * @param {Box[]} boxes
   * @param {number} y
   * @param {string} [paint] overrides the boxes' own
   */
  boxes(boxes, y, paint) {
    let index = firstReaching(boxes, this.view.start);
    while (index < boxes.length && boxes[index].start < this.view.end) {
      const box = boxes[index++];
      const left = this.x(box.start);
      if (box.end <= this.view.start) continue;
      let width = this.x(box.end) - left - 1;
      if (width < NARROWEST_BOX) {
        index = firstReaching(boxes, box.start + NARROWEST_BOX / this.scale, index);
        width = Math.max(1, this.x(boxes[index - 1].end) - left);
      }
      this.box(box.label, paint ?? box.paint, left, y, width);
    }
  }

  /**
   * @param {string} label
   * @param {string} paint
   * @param {number} x
   * @param {number} y
   * @param {number} width
   */
  box(label, paint, x, y, width) {
    const { pen } = this;
    const { ground, ink, italic } = colourOf(paint);
    this.use(ground);
    if (width < 4 * LABEL_MARGIN) return pen.fillRect(x, y, width, BOX_HEIGHT);
    pen.beginPath();
    pen.roundRect(x, y, width, BOX_HEIGHT, 3);
    pen.fill();
    if (italic) pen.font = `italic ${BOX_FONT}`;
    this.label(label, ink, x + LABEL_MARGIN, y, width - 1.5 * LABEL_MARGIN);
    if (italic) pen.font = BOX_FONT;
  }

  /**
   * @param {string} text
   * @param {string} ink
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  label(text, ink, x, y, room) {
    const shown = clipped(text, room / this.letterWidth);
    this.use(ink);
    if (shown) this.pen.fillText(shown, x, y + ROW_HEIGHT / 2, room);
  }

  /**
   * @param {Box} box
   * @param {number} y
   */
  heading({ label, paint }, y) {
    this.pen.font = `bold ${BOX_FONT}`;
    this.box(label, paint, 0, y, this.width);
    this.pen.font = BOX_FONT;
  }

  /**
   * @param {Box[]} boxes
   * @param {number} y
   */
  instants(boxes, y) {
    const { pen } = this;
    let index = firstReaching(boxes, this.view.start);
    while (index < boxes.length && boxes[index].start <= this.view.end) {
      const { start, label, paint } = boxes[index];
      index = firstReaching(boxes, start + FLAG_RADIUS / this.scale, index + 1);
      const [x, middle] = [this.x(start), y + BOX_HEIGHT / 2];
      this.use(colourOf(paint).ground);
      pen.beginPath();
      pen.moveTo(x - FLAG_RADIUS, middle - FLAG_RADIUS);
      pen.lineTo(x + FLAG_RADIUS, middle - FLAG_RADIUS);
      pen.lineTo(x, y + BOX_HEIGHT);
      pen.fill();
      const room = this.x(boxes[index]?.start ?? Infinity) - x - 3 * FLAG_RADIUS;
      this.label(label, colourOf("paper").ink, x + FLAG_RADIUS + 3, y, room);
    }
  }

  /**
   * @param {Extent} box
   * @param {number} y
   * @param {number} thickness
   */
  outline({ start, end }, y, thickness) {
    const { pen } = this;
    if (end <= this.view.start || start >= this.view.end || start === end) return;
    const left = this.x(start);
    const width = Math.max(1, this.x(end) - left - 1 - thickness);
    pen.strokeStyle = colourOf("paper").ink;
    pen.lineWidth = thickness;
    pen.beginPath();
    pen.roundRect(left + thickness / 2, y + thickness / 2, width, BOX_HEIGHT - thickness, 2);
    pen.stroke();
  }

  /** @param {number[]} positions */
  gridLines(positions) {
    this.use(colourOf("heading").ground);
    for (const position of positions) this.pen.fillRect(this.x(position), 0, 1, this.height);
  }

  /**
   * Veils what lies outside a range.
   * @param {Extent} range
   */
  range({ start, end }) {
    const { pen, width, height } = this;
    const [left, right] = [this.x(start), this.x(end)];
    this.veil(0, 0, left, height);
    this.veil(right, 0, width - right, height);
    this.use(colourOf("paper").ink);
    pen.fillRect(left - 1, 0, 1, height);
    pen.fillRect(right, 0, 1, height);
  }
}
