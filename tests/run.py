#!/usr/bin/env python3
"""Run the tests of every tests/*/test_*.py, one per core at a time.

Usage, from the build directory: tests/run.py [WORD...]
With words, only the tests whose full name holds one of them run.
"""

import json
import os
import sys
import tempfile
import time
import unittest
from collections import Counter, deque
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def flatten(suite):
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from flatten(item)
        else:
            yield item


def run_one(test):
    result, start = unittest.TestResult(), time.monotonic()
    unittest.TestSuite([test]).run(result)
    faults = [f"{where}\n{trace}" for where, trace in result.errors + result.failures]
    skips = "; ".join(sorted({reason for _, reason in result.skipped}))
    if faults:
        return "failed", f"FAIL {test.id()}\n" + "\n".join(faults)
    if skips:
        return "skipped", f"skip {test.id()}: {skips}"
    return "passed", f"ok   {test.id()} ({time.monotonic() - start:.1f} s)"


def run_all(tests):
    """Yield each test's outcome. Each runs in a child of its own; pools would need /dev/shm."""
    waiting, running, workers = deque(tests), {}, len(os.sched_getaffinity(0))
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
    for outcome, text in run_all(chosen):
        tally[outcome] += 1
        print(text, flush=True)
    skipped = f", {tally['skipped']} skipped" if tally["skipped"] else ""
    print(f"{tally['passed']} passed, {tally['failed']} failed{skipped}")
    return 1 if tally["failed"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
