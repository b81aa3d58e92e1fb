#include "suite/suite.h"

#include "base/file.h"
#include "base/intern.h"
#include "base/parse_number.h"
#include "suite/suite_keys.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Document document;
    Suite *suite;
    Benchmark defaults;
    size_t defaults_size; /* what each copy of them is charged */
    Interner names;
    VEC(size_t) lines; /* where each of `names` was given */
} Reader;

static void benchmark_free(Benchmark *benchmark)
{
    free(benchmark->name);
    words_free(&benchmark->command);
    words_free(&benchmark->collect);
    limits_free(&benchmark->limits);
    words_free(&benchmark->environment);
    free(benchmark->cwd);
    free(benchmark->input);
    free(benchmark->setup);
}

static char *copy_optional(const char *text)
{
    return text ? mem_strdup(text) : NULL;
}

/* The defaults have no name, command or function limits. */
static Benchmark inherit(const Benchmark *defaults)
{
    Benchmark benchmark = *defaults;
    benchmark.collect = benchmark.environment = (Words){0};
    words_extend(&benchmark.collect, &defaults->collect);
    words_extend(&benchmark.environment, &defaults->environment);
    benchmark.cwd = copy_optional(defaults->cwd);
    benchmark.input = copy_optional(defaults->input);
    benchmark.setup = copy_optional(defaults->setup);
    return benchmark;
}

static Node *find_value(const Entries *entries, const char *key)
{
    VEC_EACH (entry, entries)
        if (strcmp(node_text(entry->key), key) == 0)
            return entry->value;
    return NULL;
}

static bool claim_name(Reader *reader, Node *name)
{
    const char *const text = node_text(name);
    const uint32_t number = interned_number(intern(&reader->names, text, strlen(text)));
    if (number < reader->lines.count)
        return document_fail(&reader->document, name,
                             "the name '%s' is already used on line %zu; rename one of the two",
                             text, reader->lines.items[number]);
    VEC_PUSH(&reader->lines, name->start_mark.line + 1);
    return true;
}

static bool read_benchmark(Reader *reader, Node *node)
{
    Document *const document = &reader->document;
    if (!document_spend(document, node, reader->defaults_size))
        return false;
    Benchmark benchmark = inherit(&reader->defaults);
    Entries entries = {0};
    bool ok = document_entries(document, node, &entries);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = suite_read_key(document, entries.items[i], false, &benchmark);
    Node *const name = find_value(&entries, "name");
    free(entries.items);
    VEC_PUSH(&reader->suite->benchmarks, benchmark);
    if (!ok)
        return false;
    if (!name)
        return document_fail(document, node, "this benchmark has no `name`; add one");
    if (!benchmark.command.count)
        return document_fail(document, node, "'%s' has no `command`; add one", benchmark.name);
    return claim_name(reader, name);
}

static bool read_benchmarks(Reader *reader, Node *root, Node *list)
{
    Document *const document = &reader->document;
    if (!list || list->type != YAML_SEQUENCE_NODE || !document_item(document, list, 0))
        return document_fail(document, list ? list : root,
                             "expected `benchmarks:` and a list whose items start with `- name:`");
    Node *item;
    for (size_t i = 0; (item = document_item(document, list, i)); i++)
        if (!read_benchmark(reader, item))
            return false;
    return true;
}

static bool check_format(Document *document, Node *node)
{
    const char *const text = document_text(document, node);
    unsigned format;
    if (!text)
        return false;
    if (!quantity_between(&format, text, 1, INT_MAX, document->error))
        return document_blame(document, node);
    return format <= SUITE_FORMAT ||
           document_fail(document, node, "format %u is newer than this irgrind's %d; upgrade it",
                         format, SUITE_FORMAT);
}

static bool read_top_key(Reader *reader, Entry entry)
{
    const char *const key = node_text(entry.key);
    if (strcmp(key, "benchmarks") == 0 || strcmp(key, "format") == 0 || strncmp(key, "x-", 2) == 0)
        return true;
    if (strcmp(key, "build") != 0)
        return suite_read_key(&reader->document, entry, true, &reader->defaults);
    const char *const line = document_text(&reader->document, entry.value);
    if (line && !node_is_null(entry.value))
        reader->suite->build = mem_strdup(line);
    return line != NULL;
}

/* The format comes first, since a newer one may have keys that this one lacks; the benchmarks come
 * last, so that a default holds wherever it stands. */
static bool read_suite(Reader *reader, Node *root)
{
    Document *const document = &reader->document;
    if (root->type == YAML_SEQUENCE_NODE)
        return document_fail(document, root, "put the line `benchmarks:` above this list");
    Entries entries = {0};
    bool ok = document_entries(document, root, &entries);
    Node *const format = find_value(&entries, "format");
    ok = ok && (!format || check_format(document, format));
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = read_top_key(reader, entries.items[i]);
    reader->defaults_size = document->spent;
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
        .defaults = {.limits.threshold = DEFAULT_THRESHOLD,
                     .seeds = 1,
                     .levers = ALL_LEVERS,
                     .start_time = -1},
    };
    Node *const root = document_open(&reader.document, name, text, size, error);
    if (!root)
        return false;
    const bool ok = read_suite(&reader, root);
    interner_free(&reader.names);
    free(reader.lines.items);
    benchmark_free(&reader.defaults);
    document_close(&reader.document);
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
    char *const text = file_read(path, DOCUMENT_MAX_SIZE, &size, error);
    const bool parsed = text && suite_parse(suite, path, text, size, error);
    free(text);
    if (!parsed)
        return false;

    /* A suite that came through a pipe has no folder but the current one. */
    const bool piped = strcmp(path, "/dev/stdin") == 0 || strncmp(path, "/dev/fd/", 8) == 0;
    char *const folder = file_parent(piped ? "." : path);
    suite->folder = realpath(folder, NULL);
    free(folder);
    if (suite->folder)
        return true;
    error_errno(error, "cannot find the folder of %s", path);
    suite_free(suite);
    return false;
}

void suite_free(Suite *suite)
{
    VEC_EACH (benchmark, &suite->benchmarks)
        benchmark_free(benchmark);
    free(suite->benchmarks.items);
    free(suite->folder);
    free(suite->build);
    *suite = (Suite){0};
}
