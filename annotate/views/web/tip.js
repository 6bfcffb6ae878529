// SPDX-License-Identifier: GPL-2.0-or-later
// The tooltip that follows the pointer.

import { byId, fill } from "./dom.js";

const TIP_GAP = 14;

/**
 * @param {MouseEvent} event
 * @param {import("./dom.js").Child[]} content
 */
export function showTip({ clientX, clientY }, content) {
  const tip = byId("tip");
  fill(tip, content);
  tip.hidden = false;
  const { width, height } = tip.getBoundingClientRect();
  const x = Math.min(clientX + TIP_GAP, innerWidth - width - TIP_GAP);
  const below = clientY + TIP_GAP + height < innerHeight;
  const y = below ? clientY + TIP_GAP : clientY - TIP_GAP - height;
  tip.style.translate = `${Math.max(0, Math.round(x))}px ${Math.max(0, Math.round(y))}px`;
}

export function hideTip() {
  byId("tip").hidden = true;
}
