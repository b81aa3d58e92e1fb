/* A benchmark's costs are one string, "ID:SELF:INCLUSIVE:CALLS ...". As JSON arrays they would take
 * an allocation per number to load, for benchmarks that mostly need no explaining. */
#include "gate/costs.h"

#include "base/encoding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name; /* owns the other two, which follow it */
    const char *file, *object;
} Names;

struct FunctionTable {
    VEC(Names) names;
    json_t *ids; /* maps "NAME\tFILE\tOBJECT" to its index; made when first needed */
};

typedef VEC(char) Packed;

enum { ID, SELF, INCLUSIVE, CALLS, FIELDS, MAX_RECORD = FIELDS * 21 };

static FunctionTable *table_of(Results *results)
{
    if (!results->functions)
        results->functions = mem_alloc(1, sizeof *results->functions);
    return results->functions;
}

static char *join_names(const char *name, const char *file, const char *object)
{
    char *const joined = mem_printf("%s\t%s\t%s", name, file, object);
    const size_t first = strlen(name), second = first + 1 + strlen(file);
    for (char *tab = joined; (tab = strchr(tab, '\t')); tab++)
        if (tab != joined + first && tab != joined + second)
            *tab = '?';
    char *const repaired = encoding_repair(joined);
    free(joined);
    return repaired;
}

/* Takes `joined`. */
static void append_names(FunctionTable *table, char *joined)
{
    char *rest = joined;
    strsep(&rest, "\t");
    const char *const file = strsep(&rest, "\t");
    VEC_PUSH(&table->names, (Names){joined, file ? file : "", rest ? rest : ""});
}

static int64_t intern_names(FunctionTable *table, const char *name, const char *file,
                            const char *object)
{
    if (!table->ids)
        table->ids = json_object();
    char *const joined = join_names(name, file, object);
    const json_t *const known = json_object_get(table->ids, joined);
    if (known) {
        free(joined);
        return json_integer_value(known);
    }
    const int64_t id = (int64_t)table->names.count;
    json_object_set_new_nocheck(table->ids, joined, json_integer(id));
    append_names(table, joined);
    return id;
}

static void pack_record(Packed *packed, const int64_t record[FIELDS])
{
    VEC_RESERVE(packed, MAX_RECORD + 1);
    packed->count += (size_t)sprintf(
        packed->items + packed->count, "%s%" PRId64 ":%" PRId64 ":%" PRId64 ":%" PRId64,
        packed->count ? " " : "", record[ID], record[SELF], record[INCLUSIVE], record[CALLS]);
}

static bool unpack_record(const char **cursor, const FunctionTable *table, int64_t record[FIELDS])
{
    const char *at = *cursor;
    for (int field = 0; field < FIELDS; field++) {
        const char *const start = at;
        for (record[field] = 0; *at >= '0' && *at <= '9'; at++)
            if (__builtin_mul_overflow(record[field], 10, &record[field]) ||
                __builtin_add_overflow(record[field], *at - '0', &record[field]))
                return false;
        if (at == start || (field == CALLS ? *at && *at++ != ' ' : *at++ != ':'))
            return false;
    }
    *cursor = at;
    return table && (uint64_t)record[ID] < table->names.count;
}

static bool refuse_costs(const Result *result, Error *error)
{
    return error_set(error, "the `costs` of '%s' are damaged or do not add up to its instructions",
                     result->name);
}

bool results_functions(const Results *results, const Result *result, FunctionCosts *costs,
                       Error *error)
{
    *costs = (FunctionCosts){0};
    if (!result->costs || result->error)
        return true;
    int64_t left = result->instructions, record[FIELDS];
    const char *at = result->costs;
    bool valid = true;
    while (*at &&
           (valid = unpack_record(&at, results->functions, record) && record[SELF] <= left)) {
        const Names *const names = &results->functions->names.items[record[ID]];
        VEC_PUSH(costs, (FunctionCost){names->object, names->file, names->name, record[SELF],
                                       record[INCLUSIVE], record[CALLS]});
        left -= record[SELF];
    }
    if (valid && !left)
        return true;
    free(costs->items);
    *costs = (FunctionCosts){0};
    return refuse_costs(result, error);
}

void results_set_functions(Results *results, Result *result, const FunctionCosts *costs)
{
    Packed packed = {0};
    VEC_EACH (cost, costs) {
        const int64_t id = intern_names(table_of(results), cost->name, cost->file, cost->object);
        pack_record(&packed, (int64_t[]){id, cost->self, cost->inclusive, cost->calls});
    }
    free(result->costs);
    result->costs = packed.items;
}

static bool renumber(Result *result, const FunctionTable *table, const int64_t *ids, Error *error)
{
    Packed packed = {0};
    for (const char *at = result->costs; at && *at;) {
        int64_t record[FIELDS];
        if (!unpack_record(&at, table, record)) {
            free(packed.items);
            return refuse_costs(result, error);
        }
        record[ID] = ids[record[ID]];
        pack_record(&packed, record);
    }
    free(result->costs);
    result->costs = packed.items;
    return true;
}

bool costs_rebase(Results *from, Results *to, Error *error)
{
    const FunctionTable *const table = table_of(from);
    int64_t *const ids = mem_alloc(table->names.count + 1, sizeof *ids);
    for (size_t i = 0; i < table->names.count; i++) {
        const Names *const names = &table->names.items[i];
        ids[i] = intern_names(table_of(to), names->name, names->file, names->object);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < from->benchmarks.count; i++)
        ok = renumber(&from->benchmarks.items[i], table, ids, error);
    free(ids);
    return ok;
}

bool costs_read_table(Results *results, const json_t *list, Error *error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *const joined = json_string_value(json_array_get(list, i));
        if (!joined)
            return error_set(error, "item %zu of `functions` is not a string", i + 1);
        append_names(table_of(results), mem_strdup(joined));
    }
    return true;
}

json_t *costs_write_table(const Results *results)
{
    json_t *const list = json_array();
    if (results->functions) {
        VEC_EACH (names, &results->functions->names)
            json_array_append_new(
                list, json_sprintf("%s\t%s\t%s", names->name, names->file, names->object));
    }
    return list;
}

void costs_free_table(FunctionTable *table)
{
    if (!table)
        return;
    VEC_EACH (names, &table->names)
        free(names->name);
    free(table->names.items);
    json_decref(table->ids);
    free(table);
}
