#!/usr/bin/env python3
"""Run the tests of every tests/*/test_*.py, one per core at a time.

Usage, from the build directory: tests/run.py [WORD...]
With words, only the tests whose full name holds one of them run.

A test class that sets `reads_clocks` asserts on samples or wall time. Its tests run with no other
beside them, and one that misses is drawn again, three times at most, and says so.
"""

import json
import os
import sys
import tempfile
import time
import unittest
from collections import Counter, deque
from itertools import chain
from pathlib import Path

TESTS = Path(__file__).resolve().parent
DRAWS = 3


def flatten(suite):
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from flatten(item)
        else:
            yield item


def reads_clocks(test):
    return getattr(test, "reads_clocks", False)


def run_one(test):
    start = time.monotonic()
    for draw in range(1, 1 + (DRAWS if reads_clocks(test) else 1)):
        result = unittest.TestResult()
        unittest.TestSuite([test]).run(result)
        if not result.failures or result.errors:
            break
    faults = [f"{where}\n{trace}" for where, trace in result.errors + result.failures]
    skips = "; ".join(sorted({reason for _, reason in result.skipped}))
    if faults:
        return "failed", f"FAIL {test.id()}\n" + "\n".join(faults)
    if skips:
        return "skipped", f"skip {test.id()}: {skips}"
    again = f", at draw {draw}" if draw > 1 else ""
    return "passed", f"ok   {test.id()} ({time.monotonic() - start:.1f} s{again})"


def run_all(tests, workers):
    """Yield each test's outcome. Each runs in a child of its own; pools would need /dev/shm."""
    waiting, running = deque(tests), {}
    while waiting or running:
        while waiting and len(running) < workers:
            test, answer = waiting.popleft(), tempfile.TemporaryFile("w+")
            child = os.fork()
            if child == 0:
                try:
                    json.dump(run_one(test), answer)
                    answer.flush()
                finally:
                    os._exit(0)
            running[child] = test, answer
        test, answer = running.pop(os.wait()[0])
        with answer:
            answer.seek(0)
            text = answer.read()
        yield json.loads(text) if text else ("failed", f"FAIL {test.id()}: its process died")


def main():
    sys.dont_write_bytecode = True
    words, chosen, tally = sys.argv[1:], [], Counter()
    for test in flatten(unittest.defaultTestLoader.discover(str(TESTS))):
        broken_module = type(test).__module__ == "unittest.loader"
        if not words or broken_module or any(word in test.id() for word in words):
            chosen.append(test)
    together = run_all([t for t in chosen if not reads_clocks(t)], len(os.sched_getaffinity(0)))
    for outcome, text in chain(together, run_all(filter(reads_clocks, chosen), 1)):
        tally[outcome] += 1
        print(text, flush=True)
    skipped = f", {tally['skipped']} skipped" if tally["skipped"] else ""
    print(f"{tally['passed']} passed, {tally['failed']} failed{skipped}")
    return 1 if tally["failed"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
