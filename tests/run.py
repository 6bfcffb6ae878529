#!/usr/bin/env python3
"""Run the tests of every tests/*/test_*.py, one per core at a time.

Usage, from the build directory: tests/run.py [WORD...]
With words, only the tests whose full name holds one of them run.
"""

import multiprocessing
import os
import sys
import time
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
FOUND = []


def flatten(suite):
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from flatten(item)
        else:
            yield item


def run_one(index):
    test, result, start = FOUND[index], unittest.TestResult(), time.monotonic()
    unittest.TestSuite([test]).run(result)
    faults = [f"{where}\n{trace}" for where, trace in result.errors + result.failures]
    skips = "; ".join(sorted({reason for _, reason in result.skipped}))
    if faults:
        return "failed", f"FAIL {test.id()}\n" + "\n".join(faults)
    if skips:
        return "skipped", f"skip {test.id()}: {skips}"
    return "passed", f"ok   {test.id()} ({time.monotonic() - start:.1f} s)"


def main():
    sys.dont_write_bytecode = True
    words = sys.argv[1:]
    for test in flatten(unittest.defaultTestLoader.discover(str(TESTS))):
        broken_module = type(test).__module__ == "unittest.loader"
        if not words or broken_module or any(word in test.id() for word in words):
            FOUND.append(test)
    tally = Counter()
    workers = len(os.sched_getaffinity(0))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for outcome, text in pool.map(run_one, range(len(FOUND))):
            tally[outcome] += 1
            print(text, flush=True)
    skipped = f", {tally['skipped']} skipped" if tally["skipped"] else ""
    print(f"{tally['passed']} passed, {tally['failed']} failed{skipped}")
    return 1 if tally["failed"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
