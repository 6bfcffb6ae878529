// SPDX-License-Identifier: GPL-2.0-or-later
// A canvas of rows of boxes that zooms, pans and scrolls: the flame graphs and the timeline.

import { fill, make } from "./dom.js";
import { Painter, ROW_HEIGHT } from "./painter.js";
import { hideTip, showTip } from "./tip.js";

/** @import { Extent } from "./state.js" */
/** @import { Box, Row } from "./painter.js" */
/** @import { Child } from "./dom.js" */

/**
 * @template {Box} B
 * @typedef {object} ChartOwner
 * @property {(view: Extent) => void} moved the user zoomed or panned
 * @property {(box: B) => void} clicked
 * @property {(box: B) => Child[]} describe
 * @property {(range: Extent) => void} [swept] the user dragged out a range
 */

const DRAG_PIXELS = 4;
const WHEEL_ZOOM = 0.002;
const WHEEL_LINE_PIXELS = 30;

/** @template {Box} B */
export class Chart {
  /** @type {Row<B>[]} */
  rows = [];
  whole = { start: 0, end: 1 };
  view = this.whole;
  /** @type {B | undefined} */
  selected;
  /** @type {B | undefined} */
  hovered;
  /** @type {PointerEvent | undefined} Where the pointer last hovered. */
  pointer;
  /** @type {Extent | undefined} */
  range;
  /** Whether a plain drag sweeps a range instead of panning. */
  sweeping = false;
  /** @type {number[]} Where to draw vertical grid lines. */
  grid = [];

  /**
   * @param {HTMLElement} host scrolls vertically
   * @param {ChartOwner<B>} owner
   */
  constructor(host, owner) {
    this.host = host;
    this.owner = owner;
    this.canvas = make("canvas", "");
    this.content = make("div", "", this.canvas);
    this.painter = new Painter(this.canvas);
    fill(host, [this.content]);
    new ResizeObserver(() => this.draw()).observe(host);
    host.addEventListener("scroll", () => {
      if (this.hovered) this.hover(this.pointer);
      this.draw();
    });
    this.canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.canvas.addEventListener("pointerdown", (event) => this.press(event));
    this.canvas.addEventListener("pointermove", (event) => event.buttons || this.hover(event));
    this.canvas.addEventListener("pointerleave", () => this.hover());
  }

  /** Makes room for the rows, and returns the width that a scroll bar then leaves. */
  resize() {
    const height = Math.max(this.host.clientHeight, this.rows.length * ROW_HEIGHT);
    this.content.style.height = `${height}px`;
    return this.host.clientWidth;
  }

  draw() {
    const width = this.resize();
    const { clientHeight } = this.host;
    if (width === 0) return;
    const scroll = this.host.scrollTop;
    const painter = this.painter;
    painter.begin(width, clientHeight, this.view);
    painter.gridLines(this.grid);
    const last = Math.min(this.rows.length, (scroll + clientHeight) / ROW_HEIGHT);
    for (let index = Math.floor(scroll / ROW_HEIGHT); index < last; index++) {
      painter.row(this.rows[index], index * ROW_HEIGHT - scroll);
    }
    if (this.hovered) painter.outline(this.hovered, this.hovered.row * ROW_HEIGHT - scroll, 1);
    if (this.selected) painter.outline(this.selected, this.selected.row * ROW_HEIGHT - scroll, 2);
    if (this.range) painter.range(this.range);
  }

  /**
   * Scrolls to the top, or nearly to `row` if that would otherwise be far down.
   * @param {number} row
   */
  startAt(row) {
    const isFarDown = row * ROW_HEIGHT > this.host.clientHeight / 2;
    this.host.scrollTop = isFarDown ? (row - 2) * ROW_HEIGHT : 0;
  }

  /** @param {number} row */
  reveal(row) {
    const { scrollTop, clientHeight } = this.host;
    const least = (row + 2) * ROW_HEIGHT - clientHeight;
    this.host.scrollTop = Math.min(Math.max(scrollTop, least), (row - 1) * ROW_HEIGHT);
  }

  /** @param {MouseEvent} event */
  positionOf(event) {
    const { left, width } = this.canvas.getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (event.clientX - left) / width));
    return this.view.start + share * (this.view.end - this.view.start);
  }

  /** @param {MouseEvent} event */
  boxAt(event) {
    const y = event.clientY - this.canvas.getBoundingClientRect().top + this.host.scrollTop;
    const row = this.rows[Math.floor(y / ROW_HEIGHT)];
    return row && this.painter.find(row, this.positionOf(event));
  }

  /** @param {PointerEvent} [event] */
  hover(event) {
    this.pointer = event;
    const box = event && this.boxAt(event);
    if (box) showTip(event, this.owner.describe(box));
    else hideTip();
    this.canvas.classList.toggle("over-box", Boolean(box));
    if (box === this.hovered) return;
    this.hovered = box;
    this.draw();
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  moveTo(start, length) {
    start = Math.max(this.whole.start, Math.min(start, this.whole.end - length));
    this.hovered = undefined;
    hideTip();
    this.owner.moved({ start, end: start + length });
  }

  /**
   * @param {number} factor above 1 zooms out
   * @param {number} [fixed] the position that stays where it is
   */
  zoomBy(factor, fixed = (this.view.start + this.view.end) / 2) {
    const old = this.view.end - this.view.start;
    const length = Math.min(Math.max(old * factor, 1), this.whole.end - this.whole.start);
    this.moveTo(fixed - ((fixed - this.view.start) * length) / old, length);
  }

  /** @param {number} widths how far, in widths of the view */
  panBy(widths) {
    const length = this.view.end - this.view.start;
    this.moveTo(this.view.start + widths * length, length);
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
    const [x, y] = [event.deltaX * pixels, event.deltaY * pixels];
    if (event.shiftKey) this.host.scrollTop += y || x;
    else if (Math.abs(x) > Math.abs(y)) this.panBy(x / this.host.clientWidth);
    else this.zoomBy(Math.exp(y * WHEEL_ZOOM), this.positionOf(event));
  }

  /** @param {PointerEvent} down */
  press(down) {
    if (down.button !== 0) return;
    const sweeps = this.owner.swept && (down.shiftKey || this.sweeping);
    const drag = sweeps ? this.sweeper(down) : this.panner(down);
    trackDrag(down, drag, () => {
      const box = this.boxAt(down);
      this.hover();
      if (box) this.owner.clicked(box);
    });
  }

  /**
   * @param {PointerEvent} down
   * @returns {(event: PointerEvent) => void}
   */
  panner(down) {
    const { start, end } = this.view;
    const scroll = this.host.scrollTop;
    return (event) => {
      this.host.scrollTop = scroll + down.clientY - event.clientY;
      const widths = (down.clientX - event.clientX) / this.host.clientWidth;
      this.moveTo(start + widths * (end - start), end - start);
    };
  }

  /**
   * @param {PointerEvent} down
   * @returns {(event: PointerEvent) => void}
   */
  sweeper(down) {
    const anchor = this.positionOf(down);
    return (event) => {
      const here = this.positionOf(event);
      this.hover();
      this.owner.swept?.({ start: Math.min(anchor, here), end: Math.max(anchor, here) });
    };
  }
}

/**
 * Follows a press to its release, as a drag or else as a click.
 * @param {PointerEvent} down
 * @param {(event: PointerEvent) => void} drag
 * @param {() => void} click
 */
export function trackDrag(down, drag, click) {
  const target = /** @type {HTMLElement} */ (down.currentTarget);
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let dragged = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    dragged ||= Math.hypot(event.x - down.x, event.y - down.y) > DRAG_PIXELS;
    if (dragged) drag(event);
  };
  target.setPointerCapture(down.pointerId);
  target.addEventListener("pointermove", move, options);
  target.addEventListener("pointerup", () => dragged || click(), options);
  target.addEventListener("lostpointercapture", () => listening.abort(), options);
}
