#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# Usage: embed.sh NAME FILE...
# Prints a C string called NAME that holds the files one after another. JavaScript modules lose
# their imports and exports and so become one script: give each after those that it needs.
set -eu
export LC_ALL=C
name=$1
shift

text=$(awk '
  { sub(/\r$/, "") }
  FILENAME ~ /\.js$/ {
    if (/^import /) importing = 1
    if (importing) { importing = !/;$/; next }
    sub(/^export /, "")
  }
  { print }' "$@")

echo "const char ${name}[] = {"
printf '%s\n' "$text" | od -An -v -to1 | sed "s/[0-7][0-7]*/'\\\\&',/g"
echo "0};"
