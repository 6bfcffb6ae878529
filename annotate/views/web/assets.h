/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of web/, which the build embeds. */
#ifndef FLAMEGRIND_VIEWS_WEB_ASSETS_H
#define FLAMEGRIND_VIEWS_WEB_ASSETS_H

extern const char asset_light_css[], asset_dark_css[];
extern const char asset_page_html[], asset_page_css[], asset_page_js[];
extern const char asset_svg_css[], asset_svg_js[];

#endif
