#include "bench/definition.h"

#include "base/digest.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file_kinds.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static json_t *list_unless_empty(const StrVec *words)
{
    return words->count ? strvec_json(words) : NULL;
}

json_t *definition_of(const Benchmark *benchmark)
{
    const Warmup warmup = benchmark->warmup;
    const struct {
        const char *key;
        json_t *value; /* NULL if it is not set */
    } members[] = {
        {"command", strvec_json(&benchmark->command)},
        {"harness", json_string(benchmark->harness)},
        {"collect", benchmark->collect_requests ? json_pack("[s]", "requests")
                                                : list_unless_empty(&benchmark->collect)},
        {"env", list_unless_empty(&benchmark->environment)},
        {"cwd", json_string(benchmark->cwd)},
        {"stdin", json_string(benchmark->input)},
        {"setup", json_string(benchmark->setup)},
        {"warmup", warmup == WARMUP_IF_PYTHON ? NULL : json_boolean(warmup == WARMUP_ALWAYS)},
        {"status", benchmark->status ? json_integer(benchmark->status) : NULL},
        {"start-time", benchmark->start_time >= 0 ? json_integer(benchmark->start_time) : NULL},
        {"cpus", benchmark->cpus ? json_integer(benchmark->cpus) : NULL},
        {"options", list_unless_empty(&benchmark->options)},
    };
    json_t *const definition = json_object();
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (members[i].value)
            json_object_set_new(definition, members[i].key, members[i].value);
    return definition;
}

void definition_add_input(json_t *definition, const Suite *suite, const Benchmark *benchmark)
{
    char *const path = suite_input(suite, benchmark), *const digest =
                                                          path ? digest_file(path) : NULL;
    if (digest)
        json_object_set_new(definition, "stdin_digest", json_string(digest));
    free(digest);
    free(path);
}

NamedFiles definition_digest_files(const Suite *suite, const Benchmark *benchmark)
{
    char *const cwd = suite_cwd(suite, benchmark);
    StrVec all = {0}, data = {0};
    for (size_t i = 1; i < benchmark->command.count; i++) {
        char *const path = path_join(cwd, benchmark->command.items[i]);
        char *const digest =
            access(path, X_OK) != 0 && !starts_with(path, "/proc/") && !starts_with(path, "/dev/")
                ? digest_file(path)
                : NULL;
        if (digest)
            strvec_add(&all, "%s", digest);
        if (digest && !is_code_name(path))
            strvec_add(&data, "%s", digest);
        free(digest);
        free(path);
    }
    free(cwd);
    return (NamedFiles){all.count ? digest_words_and_free(&all, " ") : NULL,
                        data.count ? digest_words_and_free(&data, " ") : NULL};
}

char *definition_digest(const Suite *suite)
{
    json_t *const all = json_array();
    VEC_EACH (benchmark, &suite->benchmarks)
        json_array_append_new(all, json_pack("[so]", benchmark->name, definition_of(benchmark)));
    char *const text = json_dumps(all, JSON_COMPACT);
    char *const digest = digest_bytes(text, strlen(text));
    free(text);
    json_decref(all);
    return digest;
}
