#!/usr/bin/env python3
"""Run the tests of every tests/*/test_*.py, one per core at a time.

Usage, from the build directory: tests/run.py [WORD...]
With words, only the tests whose full name holds one of them run.

Slow tests start first, and those that read clocks run last, with no other beside them. The marks
that say so are in support/marks.py, and docs/testing.md has the rules.
"""

import os
import sys
import tempfile
import unittest
from collections import Counter
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

sys.dont_write_bytecode = True

from support.isolation import run_isolated  # noqa: E402
from support.marks import ChanceMiss, mark_of  # noqa: E402

TESTS = Path(__file__).resolve().parent
ALLOWED_SKIPS = TESTS / "allowed-skips.tsv"
DRAWS = 3


class Result(unittest.TestResult):
    """Also counts the failures that chance can explain."""

    misses = 0

    def addFailure(self, test, err):
        super().addFailure(test, err)
        self.misses += isinstance(err[1], ChanceMiss)

    def addSubTest(self, test, subtest, err):
        super().addSubTest(test, subtest, err)
        self.misses += bool(err) and isinstance(err[1], ChanceMiss)


def flatten(suite):
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from flatten(item)
        else:
            yield item


def may_skip(test, reason):
    """Root can install all that the tests need, so in CI a skip would hide a lost test."""
    if os.environ.get("CI") != "true" or os.geteuid() != 0:
        return True
    rows = (row.split("\t") for row in ALLOWED_SKIPS.read_text().splitlines()[1:])
    return any(fnmatchcase(test.id(), name) and reason == allowed for name, allowed, _ in rows)


def run_one(test):
    """A test's outcome, and what there is to say about it."""
    for draw in range(1, 1 + DRAWS):
        result = Result()
        unittest.TestSuite([test]).run(result)
        if result.errors or not result.misses or result.misses < len(result.failures):
            break
    faults = [f"{where}\n{trace}" for where, trace in result.errors + result.failures]
    faults += ["it passed, but is marked as expected to fail" for _ in result.unexpectedSuccesses]
    skips = sorted({reason for _, reason in result.skipped})
    skips += ["it is marked as expected to fail" for _ in result.expectedFailures]
    faults += [
        f"skipped in CI, and not in {ALLOWED_SKIPS.name}: {reason}"
        for reason in skips
        if not may_skip(test, reason)
    ]
    if faults:
        return "failed", "\n".join(faults)
    if skips:
        return "skipped", "; ".join(skips)
    return "passed", f", at draw {draw}" if draw > 1 else ""


def choose(words):
    for test in flatten(unittest.defaultTestLoader.discover(str(TESTS))):
        broken_module = type(test).__module__ == "unittest.loader"
        if not words or broken_module or any(word in test.id() for word in words):
            yield test


def run_all(tests):
    tests = sorted(tests, key=lambda test: -mark_of(test, "time_limit"))
    together = [test for test in tests if not mark_of(test, "reads_clocks")]
    alone = [test for test in tests if mark_of(test, "reads_clocks")]
    cores = len(os.sched_getaffinity(0))
    return chain(run_isolated(together, run_one, cores), run_isolated(alone, run_one, 1))


def main():
    tally, failed = Counter(), []
    with tempfile.TemporaryDirectory(prefix="flamegrind-shared-") as shared:
        os.environ.setdefault("FLAMEGRIND_TEST_SHARED", shared)
        for test, (outcome, remark), seconds, cpu in run_all(choose(sys.argv[1:])):
            tally[outcome] += 1
            if outcome == "passed":
                print(f"ok   {test.id()} ({seconds:.1f} s, {cpu:.1f} s of CPU{remark})", flush=True)
            elif outcome == "skipped":
                print(f"skip {test.id()}: {remark}", flush=True)
            else:
                print(f"FAIL {test.id()}\n{remark}", flush=True)
                failed.append(test.id())
    for name in failed:
        print(f"failed: {name}")
    skipped = f", {tally['skipped']} skipped" if tally["skipped"] else ""
    print(f"{tally['passed']} passed, {tally['failed']} failed{skipped}")
    return 1 if tally["failed"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
