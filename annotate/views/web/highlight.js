// SPDX-License-Identifier: GPL-2.0-or-later
// Just enough colour for one line of C, C++, Rust or Go.

import { make } from "./dom.js";

const KEYWORDS = `as auto break case catch class const constexpr continue default defer delete do
  else enum extern false fn for func go goto if impl in inline let loop match mod move mut namespace
  new nullptr pub range return self sizeof static struct switch template this throw trait true try
  typedef typename union unsafe use using var virtual where while`;

const TOKENS = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*(?:[ /].*)?$)`,
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.]*)`,
    String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${KEYWORDS.split(/\s+/).join("|")})\b)`,
  ].join("|"),
  "g",
);

/** @param {string} text */
export function code(text) {
  const element = make("code", "");
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    element.append(text.slice(done, index), make("span", kind, token));
    done = index + token.length;
  }
  element.append(text.slice(done));
  return element;
}
