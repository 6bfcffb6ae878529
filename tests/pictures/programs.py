# SPDX-License-Identifier: GPL-2.0-or-later
"""Real programs under the tool."""

from pathlib import Path

from support import SOURCE, once

HERE = Path(__file__).parent


def profile_inlined(case, *options):
    """The profile of inlined.c, in a test's directory."""
    case.run_command("cc", "-O2", "-g", HERE / "inlined.c", "-o", "inlined")
    case.valgrind(*options, "--flamegrind-out-file=inlined.profile", "./inlined")
    return case.dir / "inlined.profile"


def profile_example(case, name, *compiler, edits=()):
    """The sealed profile of one of the manual's examples, after replacing some of its text."""

    def make(directory):
        text = (SOURCE / "docs" / "examples" / name).read_text()
        for old, new in edits:
            case.assertIn(old, text)
            text = text.replace(old, new)
        (directory / name).write_text(text)
        case.run_command(*compiler, name, "-o", "app", cwd=directory, capped=False)
        case.run_command("flamegrind", "--flamegrind-out-file=profile", "./app", cwd=directory)

    return once(name, compiler, edits, make=make) / "profile"


def profile_orders(case, fixed=False):
    """orders.cpp copies a map for each order, unless it is fixed."""
    fix = [
        ("Catalogue catalogue = shared", "const Catalogue &catalogue = shared"),
        ("catalogue[item]", "catalogue.at(item)"),
    ]
    return profile_example(case, "orders.cpp", "g++", "-O2", "-g", edits=fix if fixed else ())


def profile_logstats(case):
    return profile_example(case, "logstats.rs", "rustc", "-O", "-g")
