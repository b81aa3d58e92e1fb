#include "results/bulk.h"

#include "base/text.h"
#include "base/vec.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define OPENING "\"costs\": \""
#define STAND_IN "set aside"

typedef struct {
    const char *start;
    size_t length;
} Span;

typedef VEC(Span) Spans;

/* Copies `text` with a stand-in for each packed string, for free(). No threshold has a colon, so a
 * limit on a function called `costs` stays. */
static char *set_aside(const char *text, Spans *spans)
{
    Text rest;
    FILE *const out = text_open(&rest);
    for (const char *found; (found = strstr(text, OPENING));) {
        const char *const start = found + strlen(OPENING);
        const size_t length = strspn(start, "0123456789: ");
        fwrite(text, 1, (size_t)(start - text), out);
        text = start;
        if (start[length] == '"' && memchr(start, ':', length)) {
            VEC_PUSH(spans, (Span){start, length});
            fputs(STAND_IN, out);
            text += length;
        }
    }
    fputs(text, out);
    return text_close(&rest);
}

/* Fails if the stand-ins are not just the benchmarks' `costs`. */
static bool put_back(const json_t *root, const Spans *spans)
{
    const json_t *const benchmarks = json_object_get(root, "benchmarks");
    const Span *span = spans->items;
    size_t left = spans->count;
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        json_t *const costs = json_object_get(json_array_get(benchmarks, i), "costs");
        if (!json_is_string(costs) || strcmp(json_string_value(costs), STAND_IN) != 0)
            continue;
        if (left-- == 0 || json_string_setn_nocheck(costs, span->start, span->length) != 0)
            return false;
        span++;
    }
    return left == 0;
}

json_t *bulk_load_json(const char *text, json_error_t *problem)
{
    Spans spans = {0};
    char *const rest = set_aside(text, &spans);
    json_t *root = json_loads(rest, JSON_REJECT_DUPLICATES, problem);
    if (spans.count && !(root && put_back(root, &spans))) {
        json_decref(root);
        root = json_loads(text, JSON_REJECT_DUPLICATES, problem);
    }
    free(rest);
    free(spans.items);
    return root;
}
