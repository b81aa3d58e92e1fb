/* The files of web/, as terminated strings. web/embed.sh makes their definitions. */
#ifndef IRGRIND_RENDER_ASSETS_H
#define IRGRIND_RENDER_ASSETS_H

extern const unsigned char asset_theme_css[], asset_flame_css[], asset_page_css[];
extern const unsigned char asset_common_js[], asset_flame_js[], asset_page_js[], asset_svg_js[];
extern const unsigned char asset_functions_css[], asset_functions_js[], asset_details_js[];

#endif
