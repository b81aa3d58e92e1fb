#include "render/page.h"

#include "base/escape.h"
#include "render/assets.h"

#include <stdlib.h>

void page_begin(FILE *out, const char *title)
{
    char *const safe = escape_copy(ESCAPE_XML, title);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n"
            "<title>%s · irgrind</title>\n<style>\n%s%s%s%s%s%s%s</style>\n</head>\n<body>\n"
            "<header><span class=\"brand\">irgrind</span><h1>%s</h1></header>\n<main>\n",
            safe, asset_theme_css, asset_flame_css, asset_page_css, asset_functions_css,
            asset_verdict_css, asset_code_css, asset_history_css, safe);
    free(safe);
}

void page_figures(FILE *out, const PageFigure *figures, size_t count)
{
    fputs("<dl class=\"figures\">\n", out);
    for (size_t i = 0; i < count; i++) {
        fputs("<div><dt>", out);
        escape_write(out, ESCAPE_XML, figures[i].label);
        fprintf(out, "</dt><dd class=\"%s\">", tone_class(figures[i].tone));
        escape_write(out, ESCAPE_XML, figures[i].value);
        fputs("</dd></div>\n", out);
    }
    fputs("</dl>\n", out);
}

void page_end(FILE *out)
{
    /* Each may use those before it as it loads. */
    static const unsigned char *const scripts[] = {
        asset_common_js,     asset_address_js,   asset_frames_js,  asset_search_js,
        asset_flame_tree_js, asset_flame_js,     asset_page_js,    asset_verdict_js,
        asset_costs_js,      asset_cells_js,     asset_source_js,  asset_code_js,
        asset_details_js,    asset_functions_js, asset_profile_js, asset_history_chart_js,
        asset_history_js,
    };
    fputs("</main>\n<script>\n", out);
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        fputs((const char *)scripts[i], out);
    fputs("</script>\n</body>\n</html>\n", out);
}
