#include "suite/suite_keys.h"

#include "base/parse_number.h"
#include "base/path.h"
#include "base/text.h"
#include "suite/harness_names.h"
#include "suite/shell_split.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 200, MAX_PATTERN = 1000, MAX_STATUS = 255 };

static MetricLimits *instruction_limits(const Benchmark *benchmark)
{
    return &benchmark->limits.items[0];
}

/* Keys that take one value. */

static bool replace(char **field, const char *text)
{
    free(*field);
    *field = mem_strdup(text);
    return true;
}

static bool parse_name(Benchmark *benchmark, const char *text, Error *error)
{
    if (!*text || strlen(text) > MAX_NAME)
        return error_set(error, "a name has from 1 to %d bytes", MAX_NAME);
    for (const char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at))
            return error_set(error, "a name cannot hold a control character");
    if (path_escapes(text))
        return error_set(error, "a name is not a path; remove the leading / or the ..");
    return replace(&benchmark->name, text);
}

static bool parse_harness(Benchmark *benchmark, const char *text, Error *error)
{
#define AS_ITEM(identifier, name) name,
#define AS_TEXT(identifier, name) name ", "
    static const char *const names[] = {HARNESSES(AS_ITEM)};
    benchmark->harness = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(text, names[i]) == 0)
            benchmark->harness = names[i];
    return benchmark->harness || strcmp(text, "none") == 0 ||
           error_set(error, "'%.60s' is no harness; write " HARNESSES(AS_TEXT) "or none", text);
}

static bool parse_threshold(Benchmark *benchmark, const char *text, Error *error)
{
    return threshold_parse(&instruction_limits(benchmark)->threshold, text, error);
}

static bool parse_max(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_count(&instruction_limits(benchmark)->max, text, error) &&
           (instruction_limits(benchmark)->max ||
            error_set(error, "nothing fits a budget of 0; remove `max`"));
}

static bool parse_floor(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_count(&instruction_limits(benchmark)->floor, text, error);
}

static bool parse_stdin(Benchmark *benchmark, const char *text, Error *error)
{
    return *text ? replace(&benchmark->input, text) : error_set(error, "the path is empty");
}

static bool parse_cwd(Benchmark *benchmark, const char *text, Error *error)
{
    return *text ? replace(&benchmark->cwd, text) : error_set(error, "the path is empty; write .");
}

static bool parse_setup(Benchmark *benchmark, const char *text, Error *error)
{
    return *text ? replace(&benchmark->setup, text) : error_set(error, "the command is empty");
}

static bool parse_teardown(Benchmark *benchmark, const char *text, Error *error)
{
    return *text ? replace(&benchmark->teardown, text) : error_set(error, "the command is empty");
}

static bool parse_expect(Benchmark *benchmark, const char *text, Error *error)
{
    if (!*text || strlen(text) > MAX_PATTERN)
        return error_set(error, "a pattern has from 1 to %d bytes", MAX_PATTERN);
    regex_t pattern;
    const int problem = regcomp(&pattern, text, EXPECT_FLAGS);
    if (problem) {
        char cause[100];
        regerror(problem, &pattern, cause, sizeof cause);
        return error_set(error, "this is no extended regular expression: %s", cause);
    }
    regfree(&pattern);
    return replace(&benchmark->expect, text);
}

static bool parse_status(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_count_between(&benchmark->status, text, 0, MAX_STATUS, error);
}

static bool parse_switch(bool *value, const char *text, Error *error)
{
    static const char *const answers[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        if (strcasecmp(text, answers[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return error_set(error, "'%.60s' is neither true nor false", text);
}

static bool parse_warmup(Benchmark *benchmark, const char *text, Error *error)
{
    bool always = false;
    const bool ok = parse_switch(&always, text, error);
    benchmark->warmup = always ? WARMUP_ALWAYS : WARMUP_NEVER;
    return ok;
}

static bool parse_time_boxed(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_switch(&benchmark->time_boxed, text, error);
}

static bool parse_steady(Benchmark *benchmark, const char *text, Error *error)
{
    bool steady = true;
    const bool ok = parse_switch(&steady, text, error);
    benchmark->lacks_steady = !steady;
    return ok;
}

static bool parse_timeout(Benchmark *benchmark, const char *text, Error *error)
{
    benchmark->timeout_ms = 0;
    return strcasecmp(text, "none") == 0 || parse_duration(&benchmark->timeout_ms, text, error);
}

static bool parse_seeds(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_count_between(&benchmark->seeds, text, 1, SUITE_MAX_SEEDS, error);
}

static bool parse_start_time(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_date(&benchmark->start_time, text, error) &&
           (benchmark->start_time <= MAX_START_TIME ||
            error_set(error, "'%.60s' is too late; the clock can start until March 2255", text));
}

static bool parse_cpus(Benchmark *benchmark, const char *text, Error *error)
{
    return parse_count_between(&benchmark->cpus, text, 1, MAX_CPUS, error);
}

/* Keys that take lists or mappings. */

/* Appends a list of words, or those of a line. */
static bool read_words(YamlFile *yaml, Node *node, StrVec *words)
{
    if (node->type == YAML_SEQUENCE_NODE)
        return yaml_file_strings(yaml, node, words);
    const char *const line = yaml_file_text(yaml, node);
    return line && yaml_file_charge(yaml, node, 16 * strlen(line)) && /* a word per two bytes */
           (shell_split(words, line, yaml->error) || yaml_file_locate(yaml, node));
}

static bool read_command(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    StrVec *const command = &benchmark->command;
    return read_words(yaml, node, command) && ((command->count && *command->items[0]) ||
                                               yaml_file_fail(yaml, node, "the command is empty"));
}

static bool check_option(const char *option, Error *error)
{
    static const struct {
        const char *prefix, *reason;
    } reserved[] = {
        {"--tool=", "only irgrind's plugin counts here"},
        {"--callgrind-out-file=", "the profiles go to the results' folder"},
        {"--combine-dumps=", "the profiles go to the results' folder"},
        {"--deterministic=", "use the key `deterministic`"},
        {"--seed=", "use the key `seeds`"},
    };
    if (*option != '-' || strcmp(option, "--") == 0)
        return error_set(error, "'%.60s' is no option; write each as --name=value", option);
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (starts_with(option, reserved[i].prefix))
            return error_set(error, "remove %.60s: %s", option, reserved[i].reason);
    return true;
}

/* Adds to the suite's options. */
static bool read_options(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    if (!read_words(yaml, node, &benchmark->options))
        return false;
    VEC_EACH (option, &benchmark->options)
        if (!check_option(*option, yaml->error))
            return yaml_file_locate(yaml, node);
    return true;
}

static bool read_collect(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    StrVec *const collect = &benchmark->collect;
    strvec_free(collect);
    if (!yaml_file_strings(yaml, node, collect))
        return false;
    if (strvec_contains(collect, ""))
        return yaml_file_fail(yaml, node, "a pattern is empty");
    benchmark->collect_requests = strvec_contains(collect, "requests");
    if (benchmark->collect_requests && collect->count > 1)
        return yaml_file_fail(yaml, node, "write either `requests` or patterns, not both");
    if (benchmark->collect_requests)
        strvec_free(collect);
    return true;
}

static bool read_functions(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, node, &entries);
    for (size_t i = 0; ok && i < entries.count; i++) {
        const Entry entry = entries.items[i];
        const char *const text = yaml_file_text(yaml, entry.value);
        Threshold threshold;
        ok = text && (threshold_parse(&threshold, text, yaml->error) ||
                      yaml_file_locate(yaml, entry.value));
        strvec_add(&benchmark->limited, "%s", node_text(entry.key));
        if (ok)
            VEC_PUSH(&instruction_limits(benchmark)->functions,
                     (FunctionLimit){mem_strdup(node_text(entry.key)), .threshold = threshold});
    }
    free(entries.items);
    return ok;
}

static bool read_metric(YamlFile *yaml, Entry entry, Limits *limits)
{
#define AS_NAME(name) name,
#define AS_LISTED(name) ", " name
    static const char *const names[] = {LIMITED_METRICS(AS_NAME)};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_known |= strcmp(node_text(entry.key), names[i]) == 0;
    if (!is_known)
        return yaml_file_fail(yaml, entry.key, "`%.60s` is none of the metrics: %s",
                              node_text(entry.key), &LIMITED_METRICS(AS_LISTED)[2]);
    const char *const text = yaml_file_text(yaml, entry.value);
    return text && (threshold_parse(&limits_add(limits, node_text(entry.key))->threshold, text,
                                    yaml->error) ||
                    yaml_file_locate(yaml, entry.value));
}

/* Replaces the suite's. */
static bool read_metrics(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    while (benchmark->limits.count > 1)
        free(benchmark->limits.items[--benchmark->limits.count].metric);
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, node, &entries);
    VEC_EACH (entry, &entries)
        ok = ok && read_metric(yaml, *entry, &benchmark->limits);
    benchmark->simulates_branches = benchmark->simulates_caches = false;
    VEC_EACH (limits, &benchmark->limits) {
        benchmark->simulates_branches |= strcmp(limits->metric, EVENT_BRANCH_MISSES) == 0;
        benchmark->simulates_caches |= strcmp(limits->metric, EVENT_CYCLES) == 0 ||
                                       strcmp(limits->metric, EVENT_L1_MISSES) == 0 ||
                                       strcmp(limits->metric, EVENT_LL_MISSES) == 0;
    }
    free(entries.items);
    return ok;
}

static bool read_case_limits(YamlFile *yaml, Entry glob, Benchmark *benchmark)
{
    Benchmark some = {0};
    MetricLimits *const limits = limits_add(&some.limits, METRIC_INSTRUCTIONS);
    limits->threshold.amount = limits->floor = limits->max = -1;
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, glob.value, &entries);
    VEC_EACH (entry, &entries) {
        const char *const key = node_text(entry->key);
        const bool is_limit = strcmp(key, "threshold") == 0 || strcmp(key, "floor") == 0 ||
                              strcmp(key, "max") == 0 || strcmp(key, "functions") == 0;
        ok = ok && (is_limit ? suite_read_key(yaml, *entry, false, &some)
                             : yaml_file_fail(yaml, entry->key,
                                              "cases take threshold, floor, max and functions, "
                                              "not `%.60s`",
                                              key));
    }
    free(entries.items);
    VEC_PUSH(&benchmark->cases,
             (CaseLimits){mem_strdup(node_text(glob.key)), limits_copy(&some.limits)});
    strvec_extend(&benchmark->limited, &some.limited);
    benchmark_free(&some);
    return ok;
}

static bool read_cases(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, node, &entries);
    VEC_EACH (entry, &entries)
        ok = ok && read_case_limits(yaml, *entry, benchmark);
    free(entries.items);
    return ok;
}

static bool read_variable(YamlFile *yaml, Entry entry, StrVec *environment)
{
    const char *const name = node_text(entry.key);
    if (!*name || strchr(name, '='))
        return yaml_file_fail(yaml, entry.key, "write a variable as NAME: value");
    const char *const value = yaml_file_text(yaml, entry.value);
    if (value)
        strvec_add(environment, "%s=%s", name, value);
    return value != NULL;
}

/* Adds to the suite's variables; where a name recurs, the last holds. */
static bool read_env(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    StrVec *const environment = &benchmark->environment;
    if (node->type == YAML_SEQUENCE_NODE) {
        if (!yaml_file_strings(yaml, node, environment))
            return false;
        VEC_EACH (variable, environment)
            if (strcspn(*variable, "=") == 0)
                return yaml_file_fail(yaml, node, "write each as NAME=value, or NAME alone");
        return true;
    }
    Entries entries = {0};
    bool ok = yaml_file_entries(yaml, node, &entries);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = read_variable(yaml, entries.items[i], environment);
    free(entries.items);
    return ok;
}

static bool read_lever_group(YamlFile *yaml, Node *node, Levers group, Levers *levers)
{
    StrVec words = {0};
    Levers chosen = 0;
    bool ok = yaml_file_strings(yaml, node, &words);
    if (ok && words.count) {
        char *const text = strvec_join(&words, ",");
        ok = levers_parse(&chosen, text, group, yaml->error) || yaml_file_locate(yaml, node);
        free(text);
    }
    strvec_free(&words);
    *levers = (*levers & ~group) | chosen;
    return ok;
}

static bool read_deterministic(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    return read_lever_group(yaml, node, PLUGIN_LEVERS, &benchmark->levers);
}

static bool read_isolate(YamlFile *yaml, Node *node, Benchmark *benchmark)
{
    return read_lever_group(yaml, node, RUNNER_LEVERS, &benchmark->levers);
}

typedef enum { ANYWHERE, IN_BENCHMARK, AT_TOP } Place;

typedef struct {
    const char *name;
    Place place;
    const char *synonyms; /* what other tools call it, each between spaces */
    bool (*parse)(Benchmark *benchmark, const char *text, Error *error);
    bool (*read)(YamlFile *yaml, Node *node, Benchmark *benchmark);
} Key;

/* Those AT_TOP are the suite's own, and are listed only to be suggested. */
static const Key keys[] = {
    {"benchmarks", AT_TOP, " benches tests cases ", NULL, NULL},
    {"build", AT_TOP, " compile ", NULL, NULL},
    {"format", AT_TOP, " version ", NULL, NULL},
    {"overlay", AT_TOP, "", NULL, NULL},
    {"share", AT_TOP, "", NULL, NULL},
    {"name", IN_BENCHMARK, " id title ", parse_name, NULL},
    {"command", IN_BENCHMARK, " cmd run exec args ", NULL, read_command},
    {"functions", IN_BENCHMARK, "", NULL, read_functions},
    {"cases", IN_BENCHMARK, "", NULL, read_cases},
    {"harness", ANYWHERE, " framework ", parse_harness, NULL},
    {"collect", ANYWHERE, " collect-in toggle-collect ", NULL, read_collect},
    {"threshold", ANYWHERE, " tolerance ", parse_threshold, NULL},
    {"max", ANYWHERE, " budget limit maximum ", parse_max, NULL},
    {"floor", ANYWHERE, " min minimum ", parse_floor, NULL},
    {"steady", ANYWHERE, "", parse_steady, NULL},
    {"metrics", ANYWHERE, " events ", NULL, read_metrics},
    {"expect", ANYWHERE, " stdout output ", parse_expect, NULL},
    {"status", ANYWHERE, " exit exit-code exit-status ", parse_status, NULL},
    {"env", ANYWHERE, " environment variables ", NULL, read_env},
    {"stdin", ANYWHERE, " input ", parse_stdin, NULL},
    {"cwd", ANYWHERE, " dir directory workdir working-directory ", parse_cwd, NULL},
    {"setup", ANYWHERE, " prepare before ", parse_setup, NULL},
    {"teardown", ANYWHERE, " cleanup conclude after ", parse_teardown, NULL},
    {"warmup", ANYWHERE, "", parse_warmup, NULL},
    {"time-boxed", ANYWHERE, " timed ", parse_time_boxed, NULL},
    {"timeout", ANYWHERE, "", parse_timeout, NULL},
    {"seeds", ANYWHERE, " runs ", parse_seeds, NULL},
    {"deterministic", ANYWHERE, " determinism ", NULL, read_deterministic},
    {"isolate", ANYWHERE, " levers isolation ", NULL, read_isolate},
    {"start-time", ANYWHERE, " date ", parse_start_time, NULL},
    {"cpus", ANYWHERE, " cores ", parse_cpus, NULL},
    {"options", ANYWHERE, " flags valgrind valgrind-args ", NULL, read_options},
};

static bool refuse_unknown(YamlFile *yaml, Node *node, Place elsewhere)
{
    const char *const typed = node_text(node);
    char *const spaced = mem_printf(" %s ", typed);
    const char *nearest = NULL;
    size_t least = 3;
    StrVec known = {0};
    for (const Key *key = keys; key != keys + COUNT_OF(keys); key++) {
        const size_t distance = strstr(key->synonyms, spaced) ? 0 : edit_distance(typed, key->name);
        if (key->place == elsewhere)
            continue;
        strvec_add(&known, "%s", key->name);
        if (distance < least) {
            least = distance;
            nearest = key->name;
        }
    }
    char *const list = strvec_join_and_free(&known, ", ");
    if (nearest)
        yaml_file_fail(yaml, node, "unknown key `%.60s`; did you mean `%s`?", typed, nearest);
    else
        yaml_file_fail(yaml, node, "unknown key `%.60s`; the keys here are %s", typed, list);
    free(list);
    free(spaced);
    return false;
}

bool suite_read_key(YamlFile *yaml, Entry entry, bool at_top, Benchmark *benchmark)
{
    const Place elsewhere = at_top ? IN_BENCHMARK : AT_TOP;
    const Key *key = keys;
    while (strcmp(key->name, node_text(entry.key)) != 0)
        if (++key == keys + COUNT_OF(keys))
            return refuse_unknown(yaml, entry.key, elsewhere);
    if (at_top && key->read == read_cases) /* there, it likelier means `benchmarks` */
        return refuse_unknown(yaml, entry.key, elsewhere);
    if (key->place == elsewhere)
        return yaml_file_fail(yaml, entry.key, "`%s` belongs %s", key->name,
                              at_top ? "in an item of the list `benchmarks`; indent it"
                                     : "at the top of the file, not in a benchmark");
    if (node_is_null(entry.value))
        return yaml_file_fail(yaml, entry.key, "`%s` has no value; give one or remove the line",
                              key->name);
    if (key->read)
        return key->read(yaml, entry.value, benchmark);
    const char *const text = yaml_file_text(yaml, entry.value);
    return text &&
           (key->parse(benchmark, text, yaml->error) || yaml_file_locate(yaml, entry.value));
}
