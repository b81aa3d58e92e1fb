#include "report/diff_report.h"

#include "base/escape.h"
#include "base/json.h"
#include "render/change_table.h"

#include <stdlib.h>

enum { JSON_FORMAT = 1 };

static void write_changes(Document *document, const Changes *changes, ChangeLayout layout)
{
    if (changes->count)
        document_table(document, changes_table(changes, layout));
}

static void write_total(Document *document, const Diff *diff)
{
    Table *const table = table_new();
    changes_add_columns(table);
    table_column(table, "Total", NULL, COLUMN_TEXT);
    changes_add_cells(table,
                      &(Change){.on = {true, true},
                                .cost = {diff->total[SIDE_BASE], diff->total[SIDE_CANDIDATE]}});
    table_text(table, diff->options.event);
    document_table(document, table);
}

static void write_readable(Document *document, const Diff *diff, const Details *details,
                           size_t limit)
{
    const bool inclusive = diff->options.inclusive;
    const ChangeLayout functions = {inclusive ? "Function, inclusive" : "Function", limit,
                                    inclusive};
    write_total(document, diff);
    if (details) {
        VEC_EACH (detail, &details->functions) {
            write_changes(document, &(Changes){&detail->whole, 1, 1}, functions);
            write_changes(document, &detail->lines, (ChangeLayout){"Line", limit, false});
            write_changes(document, &detail->callees,
                          (ChangeLayout){"Callee, inclusive", limit, false});
        }
        if (!details->functions.count)
            document_sentence(document, TONE_PLAIN, "No matching function changed.");
        return;
    }
    const Changes ranked = diff_ranked(diff);
    write_changes(document, &ranked, functions);
    if (!ranked.count)
        document_sentence(document, TONE_PLAIN, "No function changed.");
    free(ranked.items);
}

static json_t *functions_json(const Diff *diff, const Details *details, size_t limit)
{
    if (!details) {
        const Changes ranked = diff_ranked(diff);
        json_t *const rows = changes_json(&ranked, limit);
        free(ranked.items);
        return rows;
    }
    json_t *const rows = json_array();
    VEC_EACH (detail, &details->functions) {
        json_t *const row = change_json(&detail->whole);
        json_object_set_new(row, "lines", changes_json(&detail->lines, limit));
        json_object_set_new(row, "callees", changes_json(&detail->callees, limit));
        json_array_append_new(rows, row);
    }
    return rows;
}

void diff_report_write(Document *document, const Diff *diff, const Details *details, size_t limit)
{
    if (document_is_readable(document)) {
        write_readable(document, diff, details, limit);
        return;
    }
    json_write_and_free(json_pack("{si so sb so so}", "format", JSON_FORMAT, "event",
                                  escape_json(diff->options.event), "inclusive",
                                  diff->options.inclusive, "total",
                                  costs_json(diff->total[SIDE_BASE], diff->total[SIDE_CANDIDATE]),
                                  "functions", functions_json(diff, details, limit)),
                        document->out);
}
