#include "report/diff_report.h"

#include "base/escape.h"
#include "base/json.h"
#include "render/change_table.h"
#include "render/code_table.h"

#include <stdlib.h>

enum { JSON_FORMAT = 1 };

typedef struct {
    const char *event;
    Cost base, candidate;
} EventTotal;

typedef VEC(EventTotal) EventTotals;

/* The totals of the events that both profiles have, the compared one first. Free `items`. */
static EventTotals event_totals(const Diff *diff)
{
    const Profile *const base = diff->profiles[SIDE_BASE];
    const Profile *const candidate = diff->profiles[SIDE_CANDIDATE];
    EventTotals totals = {0};
    VEC_PUSH(&totals, (EventTotal){diff->options.event, diff->total[SIDE_BASE],
                                   diff->total[SIDE_CANDIDATE]});
    for (uint32_t i = 0; i < base->events.count; i++) {
        const char *const name = base->events.items[i].name;
        const uint32_t other = profile_find_event(candidate, name);
        if (other != NO_ID && i != diff->events[SIDE_BASE])
            VEC_PUSH(&totals, (EventTotal){name, base->total[i], candidate->total[other]});
    }
    return totals;
}

static void write_totals(Document *document, const Diff *diff)
{
    const EventTotals totals = event_totals(diff);
    Table *const table = table_new();
    changes_add_columns(table);
    table_column(table, "Total", NULL, COLUMN_TEXT);
    VEC_EACH (total, &totals) {
        const Change change = {.on = {true, true}, .cost = {total->base, total->candidate}};
        changes_add_cells(table, &change);
        table_printf(table, "%s%s", total->event,
                     total == totals.items && totals.count > 1 ? " (by function below)" : "");
    }
    document_table(document, table);
    free(totals.items);
}

static json_t *totals_json(const Diff *diff)
{
    const EventTotals totals = event_totals(diff);
    json_t *const rows = json_array();
    VEC_EACH (total, &totals) {
        json_t *const row = costs_json(total->base, total->candidate);
        json_object_set_new(row, "event", escape_json(total->event));
        json_array_append_new(rows, row);
    }
    free(totals.items);
    return rows;
}

static void write_readable(Document *document, const Diff *diff, const Details *details,
                           size_t limit)
{
    const bool inclusive = diff->options.inclusive;
    const ChangeLayout functions = {inclusive ? "Function, inclusive" : "Function", limit,
                                    inclusive};
    write_totals(document, diff);
    if (details) {
        VEC_EACH (detail, &details->functions) {
            changes_write(document, &(Changes){&detail->whole, 1, 1}, functions);
            changes_write(document, &detail->lines, (ChangeLayout){"Line", limit, false});
            changes_write(document, &detail->callees,
                          (ChangeLayout){"Callee, inclusive", limit, false});
            if (detail->blocks.count)
                document_table(document, block_changes_table(&detail->blocks, limit));
            if (detail->no_code)
                document_sentence(document, TONE_WARN, "%s.", detail->no_code);
        }
        if (!details->functions.count)
            document_sentence(document, TONE_PLAIN, "No matching function changed.");
        return;
    }
    const Changes ranked = diff_ranked(diff);
    changes_write(document, &ranked, functions);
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
        if (details->has_blocks)
            json_object_set_new(row, "blocks",
                                detail->no_code ? json_null()
                                                : block_changes_json(&detail->blocks, limit));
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
    json_write_and_free(
        json_pack("{si so sb so so so}", "format", JSON_FORMAT, "event",
                  escape_json(diff->options.event), "inclusive", diff->options.inclusive, "total",
                  costs_json(diff->total[SIDE_BASE], diff->total[SIDE_CANDIDATE]), "totals",
                  totals_json(diff), "functions", functions_json(diff, details, limit)),
        document->out);
}
