/* A benchmark's costs are one string, "ID:SELF:INCLUSIVE:CALLS ...". As JSON arrays they would take
 * an allocation per number to load, for benchmarks that mostly need no explaining. */
#include "results/function_costs.h"

#include "base/encoding.h"
#include "base/intern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name; /* owns the other two, which follow it */
    const char *file, *object;
} Names;

struct FunctionTable {
    VEC(Names) names;
    Interner keys;    /* "NAME\tFILE\tOBJECT" of those that were added, not read */
    VEC(int64_t) ids; /* each key's index in `names` */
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
    char *const name = strsep(&rest, "\t");
    const char *const file = strsep(&rest, "\t");
    VEC_PUSH(&table->names, (Names){name, file ? file : "", rest ? rest : ""});
}

static int64_t intern_names(FunctionTable *table, const char *name, const char *file,
                            const char *object)
{
    char *const joined = join_names(name, file, object);
    const uint32_t key = intern_number(&table->keys, joined);
    if (key < table->ids.count) {
        free(joined);
    } else {
        VEC_PUSH(&table->ids, (int64_t)table->names.count);
        append_names(table, joined);
    }
    return table->ids.items[key];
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
                                       record[INCLUSIVE], record[CALLS], (uint32_t)record[ID]});
        left -= record[SELF];
    }
    if (valid && !left)
        return true;
    free(costs->items);
    *costs = (FunctionCosts){0};
    return refuse_costs(result, error);
}

FunctionCosts results_all_functions(const Results *results)
{
    FunctionCosts all = {0};
    for (uint32_t id = 0; results->functions && id < results->functions->names.count; id++) {
        const Names *const names = &results->functions->names.items[id];
        VEC_PUSH(&all, (FunctionCost){names->object, names->file, names->name, .id = id});
    }
    return all;
}

StrVec results_outside_objects(const Results *results)
{
    StrVec objects = {0};
    if (results->functions) {
        VEC_EACH (names, &results->functions->names)
            if (*names->object == '/')
                strvec_add_once(&objects, names->object);
    }
    return objects;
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

/* `ids` maps each of `from`'s numbers to 1 more than `to`'s, or to 0 until it is first met. */
static bool renumber(Result *result, const FunctionTable *from, FunctionTable *to, int64_t *ids)
{
    Packed packed = {0};
    for (const char *at = result->costs; at && *at;) {
        int64_t record[FIELDS];
        if (!unpack_record(&at, from, record)) {
            free(packed.items);
            return false;
        }
        const Names *const names = &from->names.items[record[ID]];
        if (!ids[record[ID]])
            ids[record[ID]] = 1 + intern_names(to, names->name, names->file, names->object);
        record[ID] = ids[record[ID]] - 1;
        pack_record(&packed, record);
    }
    free(result->costs);
    result->costs = packed.items;
    return true;
}

bool results_move(Results *from, Results *to, Error *error)
{
    int64_t *const ids = mem_alloc(table_of(from)->names.count + 1, sizeof *ids);
    bool ok = true;
    VEC_EACH (result, &from->benchmarks) {
        ok = ok &&
             (renumber(result, from->functions, table_of(to), ids) || refuse_costs(result, error));
        VEC_PUSH(&to->benchmarks, *result);
    }
    from->benchmarks.count = 0;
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
    interner_free(&table->keys);
    free(table->ids.items);
    free(table);
}
