/* Costs are one string of records "ID:SELF:INCLUSIVE:CALLS", and inner calls one of
 * "CALLER:CALLEE:CALLS:COST". As JSON arrays they would take an allocation per number to load, for
 * benchmarks that mostly need no explaining. */
#include "results/function_costs.h"

#include "base/encoding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIELDS = 4, MAX_RECORD = FIELDS * 21 };

/* Gives symbols their numbers in a table. */
typedef struct {
    FunctionTable *table;
    const Function *names;
    uint32_t *ids; /* for each of `names`: 1 more than its number, or 0 until it is first met */
} Numbering;

char *function_table_join(const Function *function)
{
    char *const joined = mem_printf("%s\t%s\t%s", function->name, function->file, function->object);
    const size_t first = strlen(function->name), second = first + 1 + strlen(function->file);
    for (char *tab = joined; (tab = strchr(tab, '\t')); tab++)
        if (tab != joined + first && tab != joined + second)
            *tab = '?';
    char *const repaired = encoding_repair(joined);
    free(joined);
    if (!function_line(function))
        return repaired;
    char *const with_line = mem_printf("%s\t%" PRIu32, repaired, function->line);
    free(repaired);
    return with_line;
}

void function_table_append(FunctionTable *table, const char *joined)
{
    char *rest = mem_strdup(joined);
    const char *const name = strsep(&rest, "\t"), *const file = strsep(&rest, "\t");
    const char *const object = strsep(&rest, "\t");
    VEC_PUSH(&table->list, (Function){.name = name,
                                      .file = file ? file : "",
                                      .object = object ? object : "",
                                      .line = rest ? (uint32_t)strtoul(rest, NULL, 10) : 0});
}

static int64_t number_of(Numbering numbering, FunctionId symbol)
{
    FunctionTable *const table = numbering.table;
    if (!numbering.ids[symbol]) {
        char *const joined = function_table_join(&numbering.names[symbol]);
        const uint32_t key = intern_number(&table->keys, joined);
        if (key == table->ids.count) {
            VEC_PUSH(&table->ids, (uint32_t)table->list.count);
            function_table_append(table, joined);
        }
        numbering.ids[symbol] = table->ids.items[key] + 1;
        free(joined);
    }
    return numbering.ids[symbol] - 1;
}

static void pack_record(Bytes *packed, const int64_t record[FIELDS])
{
    VEC_RESERVE(packed, MAX_RECORD + 1);
    packed->count += (size_t)sprintf(
        packed->items + packed->count, "%s%" PRId64 ":%" PRId64 ":%" PRId64 ":%" PRId64,
        packed->count ? " " : "", record[0], record[1], record[2], record[3]);
}

static void pack(Metric *metric, Numbering numbering, const SymbolCosts *costs)
{
    Bytes symbols = {0}, calls = {0};
    const bool lists_all = strcmp(metric->name, METRIC_INSTRUCTIONS) == 0;
    VEC_EACH (cost, &costs->symbols)
        if (cost->self || cost->inclusive || (cost->calls && lists_all))
            pack_record(&symbols, (int64_t[]){number_of(numbering, cost->symbol), cost->self,
                                              cost->inclusive, cost->calls});
    VEC_EACH (call, &costs->inner_calls) {
        const int64_t caller = number_of(numbering, call->caller);
        pack_record(&calls, (int64_t[]){caller, number_of(numbering, call->callee), call->calls,
                                        call->cost});
    }
    free(metric->costs);
    free(metric->inner_calls);
    metric->costs = symbols.items ? symbols.items : mem_strdup("");
    metric->inner_calls = calls.items || costs->lacks_inner_calls ? calls.items : mem_strdup("");
}

void function_costs_pack(Metric *metric, FunctionTable *table, const SymbolCosts *costs,
                         const Function *names, size_t count)
{
    const Numbering numbering = {table, names, mem_alloc(count, sizeof(uint32_t))};
    pack(metric, numbering, costs);
    free(numbering.ids);
}

/* The first `symbols` fields must be in the table. */
static bool unpack_record(const char **cursor, const FunctionTable *table, int symbols,
                          int64_t record[FIELDS])
{
    const char *at = *cursor;
    for (int field = 0; field < FIELDS; field++) {
        const char *const start = at;
        for (record[field] = 0; is_digit(*at); at++)
            if (__builtin_mul_overflow(record[field], 10, &record[field]) ||
                __builtin_add_overflow(record[field], *at - '0', &record[field]))
                return false;
        if (at == start || (field == FIELDS - 1 ? *at && *at++ != ' ' : *at++ != ':') ||
            (field < symbols && (uint64_t)record[field] >= table->list.count))
            return false;
    }
    *cursor = at;
    return true;
}

static bool unpack(SymbolCosts *costs, const FunctionTable *table, const Metric *metric)
{
    *costs = (SymbolCosts){.lacks_inner_calls = !metric->inner_calls, .grouped_by_name = true};
    int64_t record[FIELDS];
    for (const char *at = metric->costs; at && *at;) {
        if (!unpack_record(&at, table, 1, record))
            return false;
        VEC_PUSH(&costs->symbols,
                 (SymbolCost){(FunctionId)record[0], record[1], record[2], record[3]});
    }
    for (const char *at = metric->inner_calls; at && *at;) {
        if (!unpack_record(&at, table, 2, record))
            return false;
        VEC_PUSH(&costs->inner_calls,
                 (InnerCall){(FunctionId)record[0], (FunctionId)record[1], record[2], record[3]});
    }
    return true;
}

/* Only instructions list the symbols that cost nothing. */
static bool add_unlisted(SymbolCosts *costs, const FunctionTable *table, const Metric *instructions)
{
    SymbolCosts all;
    const bool ok = unpack(&all, table, instructions);
    Index listed = {0};
    VEC_EACH (cost, &costs->symbols)
        index_add(&listed, hash_mix(cost->symbol, 0), cost->symbol);
    VEC_EACH (cost, &all.symbols) {
        IndexProbe probe = index_probe(&listed, hash_mix(cost->symbol, 0));
        bool is_listed = false;
        for (FunctionId id; !is_listed && index_next(&probe, &id);)
            is_listed = id == cost->symbol;
        if (!is_listed)
            VEC_PUSH(&costs->symbols, (SymbolCost){cost->symbol, .calls = cost->calls});
    }
    index_free(&listed);
    symbol_costs_free(&all);
    return ok;
}

static bool refuse_costs(const Result *result, const Metric *metric, Error *error)
{
    return error_set(error, "the `costs` of '%s' are damaged or do not add up to its %s",
                     result->name, metric->name);
}

bool function_costs_unpack(SymbolCosts *costs, const FunctionTable *table, const Result *result,
                           const Metric *metric, Error *error)
{
    const Metric *const instructions = result->metrics.items;
    const bool well_formed =
        unpack(costs, table, metric) &&
        (metric == instructions || !metric->costs || add_unlisted(costs, table, instructions));
    __int128 sum = 0;
    VEC_EACH (cost, &costs->symbols)
        sum += cost->self;
    return (well_formed && (!metric->costs || sum == metric->counts.items[0])) ||
           refuse_costs(result, metric, error);
}

bool results_move(Results *from, Results *to, Error *error)
{
    const FunctionTable *const old = &from->functions;
    const Numbering numbering = {&to->functions, old->list.items,
                                 mem_alloc(old->list.count, sizeof(uint32_t))};
    bool ok = true;
    VEC_EACH (result, &from->benchmarks) {
        VEC_EACH (metric, &result->metrics) {
            SymbolCosts costs;
            if (!unpack(&costs, old, metric))
                ok = ok && refuse_costs(result, metric, error);
            else if (metric->costs)
                pack(metric, numbering, &costs);
            symbol_costs_free(&costs);
        }
        VEC_PUSH(&to->benchmarks, *result);
    }
    from->benchmarks.count = 0;
    free(numbering.ids);
    return ok;
}

void function_table_free(FunctionTable *table)
{
    VEC_EACH (function, &table->list)
        free((char *)function->name);
    free(table->list.items);
    interner_free(&table->keys);
    free(table->ids.items);
}
