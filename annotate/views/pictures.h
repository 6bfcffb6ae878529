/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pictures and exports. */
#ifndef FLAMEGRIND_VIEWS_PICTURES_H
#define FLAMEGRIND_VIEWS_PICTURES_H

#include "compare/comparison.h"
#include "views/views.h"

ViewFunction view_svg, view_html, view_dot, view_speedscope, view_pprof, view_trace;
ComparisonView compare_svg, compare_html;

#endif
