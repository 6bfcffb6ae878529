#!/usr/bin/env python3
"""How recording and writing grow, from 100,000 contexts to a million.

Usage, with the commands on PATH: growth.py
"""

import subprocess
import tempfile
from pathlib import Path

from measure import measure

FAN_OUT = 10


def program(levels):
    """Each level calls the next from FAN_OUT sites, so the last has FAN_OUT ** levels contexts."""
    text = '__attribute__((noipa)) void level0(void) { __asm__(""); }\n'
    for level in range(1, levels + 1):
        calls = f"level{level - 1}(); " * FAN_OUT
        text += f'__attribute__((noipa)) void level{level}(void) {{ {calls} __asm__(""); }}\n'
    return text + f"int main(void) {{ level{levels}(); return 0; }}\n"


def least(command, directory):
    runs = [measure(command, directory) for _ in range(5)]
    return min(run.cpu for run in runs), min(run.memory for run in runs)


def main():
    rows = []
    for levels in (1, 5, 6):
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "app.c").write_text(program(levels))
            subprocess.run(["gcc", "-O2", "-g", "app.c", "-o", "app"], cwd=directory, check=True)
            command = "valgrind -q --tool=flamegrind --flamegrind-out-file=profile ./app"
            rows.append((*least(command, directory), Path(directory, "profile").stat().st_size))
    for name, unit, scale, (empty, small, large) in zip(
        ("time", "memory", "file"), ("s", "MiB", "MB"), (1, 1 << 20, 1e6), zip(*rows)
    ):
        print(
            f"{name:6} {small / scale:7.2f} -> {large / scale:7.2f} {unit:3} {large / small:4.1f}x;"
            f" {(large - empty) / (small - empty):4.1f}x beyond an empty run's"
        )


if __name__ == "__main__":
    main()
