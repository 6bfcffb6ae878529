"""What a test can tell the runner. Each decorator serves a test or a whole class."""

DEFAULTS = {"reads_clocks": False, "time_limit": 300}


class ChanceMiss(AssertionError):
    """A sampled figure just outside its margin: the only failure that is drawn again."""


def reads_clocks(test):
    """It depends on samples or wall time, so no other test runs beside it."""
    test.reads_clocks = True
    return test


def time_limit(seconds):
    """Another limit than the default. Tests with longer limits start sooner."""

    def mark(test):
        test.time_limit = seconds
        return test

    return mark


slow = time_limit(600)


def mark_of(test, name):
    method = getattr(type(test), test.id().rsplit(".", 1)[-1], None)
    return getattr(method, name, getattr(test, name, DEFAULTS[name]))
