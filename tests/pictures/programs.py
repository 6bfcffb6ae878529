# SPDX-License-Identifier: GPL-2.0-or-later
"""Real programs under the tool."""

from pathlib import Path

HERE = Path(__file__).parent


def profile_inlined(case, *options):
    """The profile of inlined.c, in a test's directory."""
    case.run_command("cc", "-O2", "-g", HERE / "inlined.c", "-o", "inlined")
    case.valgrind(*options, "--flamegrind-out-file=inlined.profile", "./inlined")
    return case.dir / "inlined.profile"
