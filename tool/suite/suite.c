#include "suite/suite.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/intern.h"
#include "base/parse_number.h"
#include "base/path.h"
#include "base/text.h"
#include "suite/suite_keys.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    YamlFile yaml;
    Suite *suite;
    Benchmark defaults;
    size_t defaults_size; /* what each copy of them is charged */
    Interner names;
    VEC(size_t) lines; /* where each of `names` was given */
} Reader;

void benchmark_free(Benchmark *benchmark)
{
    free(benchmark->name);
    strvec_free(&benchmark->command);
    strvec_free(&benchmark->collect);
    limits_free(&benchmark->limits);
    VEC_EACH (some, &benchmark->cases) {
        free(some->pattern);
        limits_free(&some->limits);
    }
    free(benchmark->cases.items);
    strvec_free(&benchmark->limited);
    strvec_free(&benchmark->environment);
    free(benchmark->cwd);
    free(benchmark->input);
    free(benchmark->given_input);
    free(benchmark->setup);
    free(benchmark->teardown);
    free(benchmark->expect);
    strvec_free(&benchmark->options);
}

Benchmark benchmark_copy(const Benchmark *original)
{
    Benchmark copy = *original;
    copy.name = mem_strdup_optional(original->name);
    copy.command = strvec_copy(&original->command);
    copy.collect = strvec_copy(&original->collect);
    copy.limits = limits_copy(&original->limits);
    memset(&copy.cases, 0, sizeof copy.cases);
    VEC_EACH (some, &original->cases)
        VEC_PUSH(&copy.cases, (CaseLimits){mem_strdup(some->pattern), limits_copy(&some->limits)});
    copy.limited = strvec_copy(&original->limited);
    copy.environment = strvec_copy(&original->environment);
    copy.cwd = mem_strdup_optional(original->cwd);
    copy.input = mem_strdup_optional(original->input);
    copy.given_input = mem_strdup_optional(original->given_input);
    copy.setup = mem_strdup_optional(original->setup);
    copy.teardown = mem_strdup_optional(original->teardown);
    copy.expect = mem_strdup_optional(original->expect);
    copy.options = strvec_copy(&original->options);
    return copy;
}

static void override(MetricLimits *limits, const MetricLimits *with)
{
    if (with->threshold.amount >= 0)
        limits->threshold = with->threshold;
    if (with->floor >= 0)
        limits->floor = with->floor;
    if (with->max >= 0)
        limits->max = with->max;
    VEC_EACH (limit, &with->functions) {
        size_t at = 0;
        while (at < limits->functions.count &&
               strcmp(limits->functions.items[at].pattern, limit->pattern) != 0)
            at++;
        if (at == limits->functions.count)
            VEC_PUSH(&limits->functions, (FunctionLimit){.pattern = mem_strdup(limit->pattern)});
        limits->functions.items[at].threshold = limit->threshold;
    }
}

Limits benchmark_case_limits(const Benchmark *benchmark, const char *name)
{
    const Limits limits = limits_copy(&benchmark->limits);
    VEC_EACH (some, &benchmark->cases)
        if (glob_match(some->pattern, name))
            override(limits.items, some->limits.items);
    return limits;
}

static Node *find_value(const Entries *entries, const char *key)
{
    VEC_EACH (entry, entries)
        if (strcmp(node_text(entry->key), key) == 0)
            return entry->value;
    return NULL;
}

static bool check_unique_name(Reader *reader, Node *name)
{
    const char *const text = node_text(name);
    const uint32_t number = intern_number(&reader->names, text);
    if (number < reader->lines.count)
        return yaml_file_fail(&reader->yaml, name,
                              "the name '%s' is already used on line %zu; rename one of the two",
                              text, reader->lines.items[number]);
    VEC_PUSH(&reader->lines, name->start_mark.line + 1);
    return true;
}

/* Then the program may have stored files' real dates or inode numbers, as a cache does. */
static bool runs_natively_first(const Benchmark *benchmark)
{
    const char *const program =
        benchmark->command.count ? basename(benchmark->command.items[0]) : "";
    return benchmark->warmup == WARMUP_ALWAYS ||
           (benchmark->setup && *program && strstr(benchmark->setup, program));
}

static bool read_benchmark(Reader *reader, Node *node)
{
    YamlFile *const yaml = &reader->yaml;
    if (!yaml_file_charge(yaml, node, reader->defaults_size))
        return false;
    Benchmark benchmark = benchmark_copy(&reader->defaults);
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, node, &entries);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = suite_read_key(yaml, entries.items[i], false, &benchmark);
    Node *const name = find_value(&entries, "name");
    free(entries.items);
    if (runs_natively_first(&benchmark))
        benchmark.levers &= ~(LEVER_DATES | LEVER_INODES);
    VEC_PUSH(&reader->suite->benchmarks, benchmark);
    if (!ok)
        return false;
    if (!name)
        return yaml_file_fail(yaml, node, "this benchmark has no `name`; add one");
    if (!benchmark.command.count)
        return yaml_file_fail(yaml, node, "'%s' has no `command`; add one", benchmark.name);
    if (benchmark.harness && (benchmark.collect.count || benchmark.collect_requests))
        return yaml_file_fail(yaml, node,
                              "'%s' has a `harness`, which says what is counted; remove `collect`, "
                              "or write `collect: []` to set the suite's aside",
                              benchmark.name);
    if (benchmark.cases.count && !benchmark.harness)
        return yaml_file_fail(yaml, node, "'%s' has `cases`, but no `harness` to find them",
                              benchmark.name);
    return check_unique_name(reader, name);
}

static bool read_benchmarks(Reader *reader, Node *root, Node *list)
{
    YamlFile *const yaml = &reader->yaml;
    if (!list || list->type != YAML_SEQUENCE_NODE || !yaml_file_item(yaml, list, 0))
        return yaml_file_fail(yaml, list ? list : root,
                              "expected `benchmarks:` and a list whose items start with `- name:`");
    Node *item;
    for (size_t i = 0; (item = yaml_file_item(yaml, list, i)); i++)
        if (!read_benchmark(reader, item))
            return false;
    return true;
}

static bool check_format(YamlFile *yaml, Node *node)
{
    const char *const text = yaml_file_text(yaml, node);
    unsigned format;
    if (!text)
        return false;
    if (!parse_count_between(&format, text, 1, INT_MAX, yaml->error))
        return yaml_file_locate(yaml, node);
    return format <= SUITE_FORMAT ||
           yaml_file_fail(yaml, node, "format %u is newer than this irgrind's %d; upgrade it",
                          format, SUITE_FORMAT);
}

static bool read_paths(YamlFile *yaml, Node *node, StrVec *paths)
{
    if (!node_is_null(node) && !yaml_file_strings(yaml, node, paths))
        return false;
    VEC_EACH (path, paths)
        if (!**path)
            return yaml_file_fail(yaml, node, "a path is empty");
    return true;
}

static bool read_top_key(Reader *reader, Entry entry)
{
    const char *const key = node_text(entry.key);
    if (strcmp(key, "benchmarks") == 0 || strcmp(key, "format") == 0 || starts_with(key, "x-"))
        return true;
    if (strcmp(key, "overlay") == 0)
        return read_paths(&reader->yaml, entry.value, &reader->suite->overlay);
    if (strcmp(key, "share") == 0)
        return read_paths(&reader->yaml, entry.value, &reader->suite->share);
    if (strcmp(key, "build") != 0)
        return suite_read_key(&reader->yaml, entry, true, &reader->defaults);
    const char *const line = yaml_file_text(&reader->yaml, entry.value);
    if (line && !node_is_null(entry.value))
        reader->suite->build = mem_strdup(line);
    return line != NULL;
}

/* The format comes first, since a newer one may have keys that this one lacks; the benchmarks come
 * last, so that a default holds wherever it stands. */
static bool read_suite(Reader *reader, Node *root)
{
    YamlFile *const yaml = &reader->yaml;
    if (root->type == YAML_SEQUENCE_NODE)
        return yaml_file_fail(yaml, root, "put the line `benchmarks:` above this list");
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, root, &entries);
    Node *const format = find_value(&entries, "format");
    ok = ok && (!format || check_format(yaml, format));
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = read_top_key(reader, entries.items[i]);
    reader->defaults_size = yaml->expanded;
    reader->suite->levers = reader->defaults.levers;
    ok = ok && read_benchmarks(reader, root, find_value(&entries, "benchmarks"));
    free(entries.items);
    return ok;
}

bool suite_parse(Suite *suite, const char *name, const char *text, size_t size, Error *error)
{
    *suite = (Suite){0};
    Reader reader = {
        .suite = suite,
        .defaults = {.seeds = 1, .levers = ALL_LEVERS, .start_time = -1},
    };
    Node *const root = yaml_file_open(&reader.yaml, name, text, size, error);
    if (!root)
        return false;
    limits_add(&reader.defaults.limits, METRIC_INSTRUCTIONS);
    const bool ok = read_suite(&reader, root);
    interner_free(&reader.names);
    free(reader.lines.items);
    benchmark_free(&reader.defaults);
    yaml_file_close(&reader.yaml);
    if (!ok)
        suite_free(suite);
    return ok;
}

bool suite_load(Suite *suite, const char *path, Error *error)
{
    *suite = (Suite){0};
    if (access(path, F_OK) != 0)
        return error_set(error, "there is no suite file %s; `irgrind init` writes one", path);
    size_t size;
    char *const text = file_read(path, YAML_FILE_MAX_SIZE, &size, error);
    const bool parsed = text && suite_parse(suite, path, text, size, error);
    free(text);
    if (!parsed)
        return false;

    /* A suite that came through a pipe has no folder but the current one. */
    const bool piped = strcmp(path, "/dev/stdin") == 0 || starts_with(path, "/dev/fd/");
    char *const folder = path_parent(piped ? "." : path);
    suite->folder = realpath(folder, NULL);
    free(folder);
    if (suite->folder)
        return true;
    error_errno(error, "cannot find the folder of %s", path);
    suite_free(suite);
    return false;
}

char *suite_cwd(const Suite *suite, const Benchmark *benchmark)
{
    return path_join(suite->folder, benchmark->cwd ? benchmark->cwd : ".");
}

char *suite_input(const Suite *suite, const Benchmark *benchmark)
{
    if (benchmark->given_input || !benchmark->input)
        return mem_strdup_optional(benchmark->given_input);
    char *const cwd = suite_cwd(suite, benchmark), *const path = path_join(cwd, benchmark->input);
    free(cwd);
    return path;
}

void suite_free(Suite *suite)
{
    VEC_EACH (benchmark, &suite->benchmarks)
        benchmark_free(benchmark);
    free(suite->benchmarks.items);
    free(suite->folder);
    free(suite->build);
    strvec_free(&suite->overlay);
    strvec_free(&suite->share);
    *suite = (Suite){0};
}
