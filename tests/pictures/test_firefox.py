# SPDX-License-Identifier: GPL-2.0-or-later
"""The page's main tests once more, in Firefox."""

import unittest

from pictures import test_browser, test_function, test_handling
from pictures.browser import missing_for_browsing
from support.marks import slow

TESTS = [
    test_browser.FlameGraph.check_hover_click_wheel_and_drag,
    test_browser.FlameGraph.check_keys_search_and_the_fragment,
    test_browser.Tables.check_sort_filter_and_source,
    test_browser.Tables.check_markup_stays_text,
    test_browser.Timeline,
    test_function.FunctionView.check_a_row_leads_to_that_function_alone,
    test_handling.Handling.check_tables_and_source_keep_their_place,
]


@unittest.skipIf(missing_for_browsing("firefox"), "needs " + missing_for_browsing("firefox"))
class Firefox(test_browser.SharedBrowserCase):
    engine = "firefox"

    @slow
    def test_the_main_tests(self):
        self.run_checks(*TESTS)
        self.assertIn("Firefox", self.page.evaluate("navigator.userAgent"))
