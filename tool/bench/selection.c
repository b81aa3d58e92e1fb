/* Which benchmarks --filter and --shard select. */
#include "bench/runner.h"

#include "base/glob.h"

#include <string.h>

static bool may_select(const char *filter, const Benchmark *benchmark)
{
    char *const prefix = mem_printf("%s/", benchmark->name);
    const bool selects = glob_match(filter, benchmark->name) ||
                         (benchmark->harness && glob_may_match(filter, prefix));
    free(prefix);
    return selects;
}

static bool refuse_filter(const char *filter, Error *error)
{
    return error_set(error, "no benchmark's name matches '%s'%s", filter,
                     strchr(filter, '*') ? "" : "; add * to match a part of one");
}

static bool passes_filters(const Benchmark *benchmark, const RunOptions *options)
{
    VEC_EACH (filter, &options->filters)
        if (may_select(*filter, benchmark))
            return true;
    return !options->filters.count;
}

bool selection_check(const Suite *suite, const RunOptions *options, Error *error)
{
    VEC_EACH (filter, &options->filters) {
        bool matched = false;
        VEC_EACH (benchmark, &suite->benchmarks)
            matched = matched || may_select(*filter, benchmark);
        if (!matched)
            return refuse_filter(*filter, error);
    }
    return true;
}

bool selection_check_cases(const Suite *suite, const StrVec *cases, const RunOptions *options,
                           Error *error)
{
    VEC_EACH (filter, &options->filters) {
        bool matched = false;
        VEC_EACH (benchmark, &suite->benchmarks)
            matched = matched || glob_match(*filter, benchmark->name);
        VEC_EACH (name, cases)
            matched = matched || glob_match(*filter, *name);
        if (!matched)
            return refuse_filter(*filter, error);
    }
    return true;
}

/* A case's shard follows from its name, so that it is the same in two revisions. */
bool selection_has_case(const Benchmark *benchmark, const char *name, const RunOptions *options)
{
    bool passes = !options->filters.count;
    VEC_EACH (filter, &options->filters)
        passes = passes || glob_match(*filter, benchmark->name) || glob_match(*filter, name);
    return passes && (!options->shards ||
                      hash_bytes(name, strlen(name)) % options->shards == options->shard - 1);
}

Selection selection_of(const Suite *suite, const RunOptions *options)
{
    const Suite *const reference = options->reference ? options->reference : suite;
    Interner names = {0};
    VEC_EACH (benchmark, &reference->benchmarks)
        intern_number(&names, benchmark->name);
    Selection selection = {0};
    for (size_t i = 0; i < suite->benchmarks.count; i++) {
        const Benchmark *const benchmark = &suite->benchmarks.items[i];
        const uint32_t known = intern_number(&names, benchmark->name);
        const size_t place = known < reference->benchmarks.count ? known : i;
        if (passes_filters(benchmark, options) && (!options->shards || benchmark->harness ||
                                                   place % options->shards == options->shard - 1))
            VEC_PUSH(&selection, benchmark);
    }
    interner_free(&names);
    return selection;
}

StrVec selection_skipped(const Suite *suite, const RunOptions *options)
{
    const Selection selection = selection_of(suite, options);
    StrVec names = {0};
    size_t next = 0;
    VEC_EACH (benchmark, &suite->benchmarks) {
        if (next < selection.count && selection.items[next] == benchmark)
            next++;
        else
            strvec_add(&names, "%s", benchmark->name);
    }
    free(selection.items);
    return names;
}
