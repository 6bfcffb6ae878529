// SPDX-License-Identifier: GPL-2.0-or-later
// A table's values as cells, for the tables and the source view alike.

import { make } from "./dom.js";
import { abbreviated, duration, grouped, percent, signed, signedShare } from "./format.js";
import { exactCost } from "./profile.js";

/** @import { Column, Scope } from "./profile.js" */

const NOTABLE_SHARE = 0.001;

/**
 * Only the first column of costs has room for the amount beside the share.
 * @param {number[]} values
 * @param {Column[]} columns
 * @param {Scope} scope
 */
export function valueCells(values, columns, scope) {
  const format = scope.timed ? duration : grouped;
  return columns.map(({ kind }, index) => {
    const value = values[index];
    const cell = make("td", "number");
    if (!value) return cell;
    if (kind === "count") {
      cell.append(grouped(value));
    } else if (kind === "ratio") {
      cell.append(abbreviated(value));
    } else if (kind === "change") {
      cell.classList.add(value > 0 ? "grew" : "shrank");
      cell.append(make("span", "change", signed(value, format)));
      if (index === 0) cell.append(make("span", "share", signedShare(value, scope.before ?? 0)));
    } else if (scope.before !== undefined) {
      cell.append(format(value));
    } else {
      const weight = value < NOTABLE_SHARE * scope.total ? "quiet" : "notable";
      if (index === 0) cell.append(make("span", "amount quiet", format(value)));
      cell.append(make("span", `share ${weight}`, percent(value, scope.total)));
      cell.title = exactCost(value, scope);
    }
    return cell;
  });
}
