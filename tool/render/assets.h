/* The files of web/, as terminated strings. web/embed.sh makes their definitions. */
#ifndef IRGRIND_RENDER_ASSETS_H
#define IRGRIND_RENDER_ASSETS_H

/* Every document's. */
extern const unsigned char asset_theme_css[], asset_common_js[], asset_address_js[];

/* A flame graph's. */
extern const unsigned char asset_flame_css[], asset_frames_js[], asset_search_js[];
extern const unsigned char asset_flame_tree_js[], asset_flame_js[], asset_svg_js[];

/* Every page's, and a gate's. */
extern const unsigned char asset_page_css[], asset_page_js[];
extern const unsigned char asset_verdict_css[], asset_verdict_js[];

/* A profile's. */
extern const unsigned char asset_functions_css[], asset_costs_js[], asset_cells_js[];
extern const unsigned char asset_source_js[], asset_details_js[], asset_functions_js[];
extern const unsigned char asset_profile_js[], asset_code_css[], asset_code_js[];

/* A history's. */
extern const unsigned char asset_history_css[], asset_history_chart_js[], asset_history_js[];

#endif
