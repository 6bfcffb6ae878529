"""Runs each test in a process of its own, and leaves none of its processes behind.

    runner -> keeper -> the test -> whatever it starts

The keeper adopts orphans, so even a daemon in a new session stays its descendant. When the test
ends, or its time is up, or the runner is gone, the keeper kills its children until it has none.
"""

import ctypes
import faulthandler
import json
import os
import shutil
import signal
import tempfile
import time
import traceback
from collections import deque
from contextlib import suppress
from pathlib import Path

from .marks import mark_of

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
WATCHED = {signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
SHOW_STACK = signal.SIGUSR2


def scratch_prefix(pid):
    """How the names of a test's directories begin, for the keeper to find what it left."""
    return f"flamegrind-test-{pid}-"


def fork(job, *arguments):
    child = os.fork()
    if child == 0:
        try:
            job(*arguments)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    return child


def children():
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if int(stat.read_bytes().rsplit(b")", 1)[1].split()[1]) == os.getpid():
                yield int(stat.parent.name)


def end_descendants():
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for child in children():
                    os.kill(child, signal.SIGKILL)
                time.sleep(0.01)


def ends_within(worker, seconds):
    """Reap children, as init would, until the worker is among them."""
    deadline = time.monotonic() + seconds
    while True:
        event = signal.sigtimedwait(WATCHED, max(0, deadline - time.monotonic()))
        if not event or event.si_signo != signal.SIGCHLD:
            return False
        while ended := os.waitpid(-1, os.WNOHANG)[0]:
            if ended == worker:
                return True


def work(test, run, answer, stack):
    signal.pthread_sigmask(signal.SIG_UNBLOCK, WATCHED)
    faulthandler.register(SHOW_STACK, stack)
    json.dump(run(test), answer)
    answer.flush()


def keep(test, run, answer):
    prctl = ctypes.CDLL(None).prctl
    signal.pthread_sigmask(signal.SIG_BLOCK, WATCHED)
    prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    stack, limit = tempfile.TemporaryFile("w+"), mark_of(test, "time_limit")
    worker = fork(work, test, run, answer, stack)
    in_time = ends_within(worker, limit)
    if not in_time:
        os.kill(worker, SHOW_STACK)
        time.sleep(0.5)
    end_descendants()
    for left in Path(tempfile.gettempdir()).glob(scratch_prefix(worker) + "*"):
        shutil.rmtree(left, ignore_errors=True)
    if not in_time:
        stack.seek(0)
        answer.seek(0)
        json.dump(("failed", f"it did not end within {limit} s\n{stack.read()}"), answer)
        answer.truncate()


def run_isolated(tests, run, at_once):
    """Yield (test, run(test), seconds, CPU seconds) as each ends. Pools would need /dev/shm."""
    waiting, running = deque(tests), {}
    while waiting or running:
        while waiting and len(running) < at_once:
            test, answer = waiting.popleft(), tempfile.TemporaryFile("w+")
            running[fork(keep, test, run, answer)] = test, answer, time.monotonic()
        keeper, _, usage = os.wait3(0)
        test, answer, start = running.pop(keeper)
        with answer:
            answer.seek(0)
            text = answer.read()
        outcome = json.loads(text) if text else ("failed", "its process died")
        yield test, outcome, time.monotonic() - start, usage.ru_utime + usage.ru_stime
