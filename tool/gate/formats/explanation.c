#include "gate/formats/explanation.h"

#include "render/change_table.h"
#include "render/code_table.h"

#include <stdlib.h>

enum { NAME_WIDTH = 40 };

static void write_lines(Document *document, const Detail *detail, const char *name, bool verbose)
{
    const size_t count = growth_count_lines(detail);
    char *const title = mem_printf("Line of %s", name);
    if (count)
        changes_write(document, &detail->lines, (ChangeLayout){title, verbose ? 0 : count, false});
    free(title);
}

static void write_blocks(Document *document, const Detail *detail, const char *name)
{
    char *const title = mem_printf("Instructions of %s", name);
    document_fold(document, title);
    document_table(document, block_changes_table(&detail->blocks, growth_count_blocks(detail)));
    document_unfold(document);
    free(title);
}

void explanation_write(Document *document, const Growth *growth, bool verbose)
{
    VEC_EACH (detail, &growth->details.functions) {
        char *const name = text_shorten_name(detail->whole.function->name,
                                             document->terminal.width ? NAME_WIDTH : SIZE_MAX);
        write_lines(document, detail, name, verbose);
        if (detail->blocks.count && (verbose || document->format == FORMAT_HTML))
            write_blocks(document, detail, name);
        free(name);
    }
}

json_t *explanation_json(const Growth *growth, size_t limit)
{
    json_t *const rows = json_array();
    VEC_EACH (detail, &growth->details.functions) {
        json_t *const row = change_json(&detail->whole);
        json_object_set_new(row, "lines", changes_json(&detail->lines, limit));
        json_object_set_new(row, "blocks", block_changes_json(&detail->blocks, limit));
        json_array_append_new(rows, row);
    }
    return rows;
}
