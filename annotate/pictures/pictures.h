/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pictures and exports. */
#ifndef FLAMEGRIND_PICTURES_PICTURES_H
#define FLAMEGRIND_PICTURES_PICTURES_H

#include "compare/comparison.h"
#include "views/views.h"

ViewFunction view_svg, view_html, view_dot, view_speedscope, view_pprof, view_trace;
ComparisonView compare_svg, compare_html;

/* --open: shows a finished file. Returns false, having said why, if it cannot. */
bool open_picture(const char *path);

/* The same for a URL. */
bool open_address(const char *url);

#endif
