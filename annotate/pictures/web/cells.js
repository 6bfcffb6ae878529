// SPDX-License-Identifier: GPL-2.0-or-later
// A table's values as cells, for the tables and the source view alike.

import { bar, make } from "./dom.js";
import { duration, grouped, percent, signed } from "./format.js";

/** @import { Column, Scope } from "./profile.js" */

/**
 * @param {number} value negative in a count: not known
 * @param {Column} column
 * @param {Scope} scope
 * @param {number} [largest] draws a bar, which this value would fill
 */
export function valueCell(value, { kind }, scope, largest) {
  const format = scope.timed ? duration : grouped;
  const cell = make("td", "number");
  if (kind === "count") {
    if (value >= 0) cell.append(grouped(value));
  } else if (value !== 0 && kind === "change") {
    cell.append(make("span", value > 0 ? "grew" : "shrank", signed(value, format)));
  } else if (value !== 0) {
    cell.append(make("span", "quiet", format(value)));
    if (scope.before === undefined) cell.append(make("span", "share", percent(value, scope.total)));
  }
  if (largest) cell.append(bar(value / largest));
  return cell;
}
