#include "suite/suite.h"

#include "base/parse_number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef bool Parser(int64_t *value, const char *text, Error *error);

typedef struct {
    const char *text;
    int64_t value;
} Reading;

typedef struct {
    const char *text, *complaint;
} Refusal;

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text);
}

static void check_readings(Parser *parse, const Reading *readings)
{
    for (; readings->text; readings++) {
        int64_t value;
        Error error;
        if (!parse(&value, readings->text, &error))
            fail_msg("%s", error.message);
        assert_int_equal(value, readings->value);
    }
}

static void check_refusals(Parser *parse, const Refusal *refusals)
{
    for (; refusals->text; refusals++) {
        int64_t value;
        Error error;
        if (parse(&value, refusals->text, &error))
            fail_msg("accepted \"%s\"", refusals->text);
        assert_has(error.message, refusals->complaint);
    }
}

static void counts(void **state)
{
    (void)state;
    static const Reading readings[] = {{"12_000_000", 12000000},
                                       {"12,000,000", 12000000},
                                       {"12.000.000", 12000000},
                                       {"12 000 000", 12000000},
                                       {"12\u202f000", 12000},
                                       {"12'000", 12000},
                                       {"12,000", 12000},
                                       {"1,20,00,000", 12000000},
                                       {"1.5M", 1500000},
                                       {"1,5 k", 1500},
                                       {"1.234M", 1234000},
                                       {"2G", 2000000000},
                                       {"1.2E+07", 12000000},
                                       {"12,000.00", 12000},
                                       {"007", 7},
                                       {"9223372036854775807", INT64_MAX},
                                       {0}};
    static const Refusal refusals[] = {{"12.000", "write 12000"},
                                       {"1,500M", "ambiguous"},
                                       {"12,00,0", "ambiguous"},
                                       {"1_000,000_000", "ambiguous"},
                                       {"1.5", "whole"},
                                       {"-1", "negative"},
                                       {"", "not a number"},
                                       {"1MB", "not a count"},
                                       {"0x10", "not a count"},
                                       {"9223372036854775808", "too large"},
                                       {"123456789012345678901234567890", "digits"},
                                       {"1e30", "too large"},
                                       {0}};
    check_readings(parse_count, readings);
    check_refusals(parse_count, refusals);
}

static void percentages_durations_and_dates(void **state)
{
    (void)state;
    check_readings(parse_millionths, (Reading[]){{"1 %", 1000000},
                                                 {"0,5%", 500000},
                                                 {".5%", 500000},
                                                 {"0,125\u00a0%", 125000},
                                                 {"1.500%", 1500000},
                                                 {"+0%", 0},
                                                 {0}});
    check_refusals(parse_millionths, (Refusal[]){{"1,500%", "ambiguous"},
                                                 {"1%%", "not a percentage"},
                                                 {"0.0000001%", "six decimals"},
                                                 {0}});
    check_readings(parse_duration, (Reading[]){{"90", 90000},
                                               {"500ms", 500},
                                               {"1,5 min", 90000},
                                               {"1m30s", 90000},
                                               {"1h 1 second", 3601000},
                                               {0}});
    check_refusals(parse_duration, (Refusal[]){{"1m30", "not a duration"},
                                               {"1:30", "not a duration"},
                                               {"9000h", "a year"},
                                               {0}});
    check_readings(parse_date, (Reading[]){{"1970-01-02", 86400},
                                           {"2001-09-09T01:46:40Z", 1000000000},
                                           {"2001-09-09T07:16:40+05:30", 1000000000},
                                           {"2001-09-08 20:46:40 -0500", 1000000000},
                                           {"1000000000", 1000000000},
                                           {0}});
    check_refusals(parse_date,
                   (Refusal[]){{"2030-02-30", "not a date"}, {"01/02/2030", "not a date"}, {0}});
}

/* What --threshold and --percent-limit take, against the compiler's reading of the same digits. */
static void shares(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double percent;
    } readings[] = {{"99.9", 99.9},
                    {"0,5 %", 0.5},
                    {"5.", 5},
                    {".5%", .5},
                    {"1e-3", 1e-3},
                    {"100", 100},
                    {"0.00000001", 0.00000001},
                    {"12.50000000000000000000", 12.5}};
    double percent;
    Error error;
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        assert_true(parse_share(&percent, readings[i].text, &error));
        assert_true(percent == readings[i].percent);
    }
    static const char *const refused[] = {"", "%", "100.1", "-1", "nan", "5%%", "1,500", "5x"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(parse_share(&percent, refused[i], &error));
}

static void thresholds(void **state)
{
    (void)state;
    Threshold threshold;
    Error error;
    assert_true(threshold_parse(&threshold, "0,2 %", &error));
    assert_string_equal(threshold_text(threshold).text, "0.2%");
    assert_int_equal(threshold_allowance(threshold, 1000499), 2000);
    assert_true(threshold_parse(&threshold, "100%", &error));
    assert_string_equal(threshold_text(threshold).text, "100%");
    assert_true(threshold_parse(&threshold, "5,000", &error));
    assert_int_equal(threshold_allowance(threshold, 1), 5000);
    assert_false(threshold_parse(&threshold, "1.0", &error));
    assert_has(error.message, "write 1.0%");
}

static Suite parse(const char *text)
{
    Suite suite;
    Error error;
    if (!suite_parse(&suite, "f", text, strlen(text), &error))
        fail_msg("%s", error.message);
    return suite;
}

static void assert_words(const StrVec *words, const char *expected)
{
    char *const joined = strvec_join(words, "|");
    assert_string_equal(joined, expected);
    free(joined);
}

static void commands_split_as_in_a_shell(void **state)
{
    (void)state;
    Suite suite = parse("benchmarks:\n"
                        "- name: a\n"
                        "  command: |\n"
                        "    ./a  'b $c' \"d \\\"e\\\" \\f\" g\\ h '' \\\n"
                        "      *.txt --i=j\n"
                        "- {name: b, command: [x y, 010, '>', ~]}\n");
    assert_words(&suite.benchmarks.items[0].command, "./a|b $c|d \"e\" \\f|g h||*.txt|--i=j");
    assert_words(&suite.benchmarks.items[1].command, "x y|010|>|~");
    suite_free(&suite);
}

static void defaults_and_merges(void **state)
{
    (void)state;
    Suite suite =
        parse("x-slow: &slow {seeds: 3, timeout: 2s}\n"
              "benchmarks:\n"
              "- {<<: *slow, name: a, command: a, seeds: 2, env: [B], collect: requests}\n"
              "- {name: b, command: b, threshold: 7, deterministic: [clock, cpu]}\n"
              "threshold: 1%\n"
              "collect: f*\n"
              "isolate: no-directory\n"
              "env: {A: 1}\n");
    const Benchmark *const a = suite.benchmarks.items, *const b = a + 1;
    assert_int_equal(a->seeds, 2);
    assert_int_equal(a->timeout_ms, 2000);
    assert_int_equal(a->limits.items[0].threshold.amount, ONE_PERCENT);
    assert_words(&a->environment, "A=1|B");
    assert_true(a->collect_requests && !a->collect.count);
    assert_int_equal(a->levers, ALL_LEVERS & ~LEVER_DIRECTORY);
    assert_int_equal(b->seeds, 1);
    assert_int_equal(b->limits.items[0].threshold.amount, 7);
    assert_words(&b->collect, "f*");
    assert_int_equal(b->levers, (RUNNER_LEVERS & ~LEVER_DIRECTORY) | LEVER_CLOCK | LEVER_CPU);
    suite_free(&suite);
}

#define ONE "benchmarks:\n- name: a\n  command: b\n"

static void mistakes_have_a_place_and_a_fix(void **state)
{
    (void)state;
    static const Refusal refusals[] = {
        {ONE "  treshold: 1%", "f:4:3: unknown key `treshold`; did you mean `threshold`?"},
        {ONE "  budget: 1", "did you mean `max`?"},
        {ONE "  zzzzzz: 1", "the keys here are name, command"},
        {ONE "  build: make", "f:4:3: `build` belongs at the top"},
        {ONE "command: c", "f:4:1: `command` belongs in an item"},
        {ONE "- name: a\n  command: c", "f:4:9: the name 'a' is already used on line 2"},
        {ONE "  name: b", "f:4:3: `name` is already set on line 2"},
        {ONE "  max: 12.000", "f:4:8: '12.000' is ambiguous"},
        {ONE "  max:", "`max` has no value"},
        {ONE "  threshold: 0.5", "write 0.5%"},
        {ONE "  collect: *parse", "starts with * in quotes"},
        {ONE "  collect: \u201cparse\u201d", "typographic"},
        {ONE "  deterministic: entropi", "not one of the levers entropy,"},
        {ONE "  deterministic: clock,no-cpu", "with no- in front"},
        {ONE "  seeds: 0", "from 1 to 1000"},
        {ONE "\tmax: 1", "not tabs"},
        {ONE "---\n" ONE, "second document"},
        {ONE "future: 1\nformat: 2", "f:5:9: format 2 is newer"},
        {"benchmarks:\n- name: a", "'a' has no `command`"},
        {"benchmarks:\n- command: a", "no `name`"},
        {"benchmarks: [{name: ../a, command: b}]", "not a path"},
        {"benchmarks: [{name: \"a\\0\", command: b}]", "zero byte"},
        {"benchmarks: [{name: a, command: b | c}]", "no shell to carry out '|'"},
        {"benchmarks: [{name: a, command: b < c}]", "under `stdin`"},
        {"benchmarks: [{name: a, command: X=1 b}]", "under `env`"},
        {"benchmarks: [{name: a, command: b 'c}]", "never closed"},
        {"benchmarks: [&a {<<: *a}]", "merged deeper"},
        {"benchmarks: [{name: a, command: b\u00a0c}]", "no-break space"},
        {"```yaml\n" ONE "```", "Markdown fence"},
        {"benchmarks: []", "expected `benchmarks:`"},
        {"- name: a", "put the line `benchmarks:`"},
        {"# nothing", "f is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        Suite suite;
        Error error;
        if (suite_parse(&suite, "f", refusals[i].text, strlen(refusals[i].text), &error))
            fail_msg("accepted \"%s\"", refusals[i].text);
        assert_has(error.message, refusals[i].complaint);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts),
        cmocka_unit_test(percentages_durations_and_dates),
        cmocka_unit_test(shares),
        cmocka_unit_test(thresholds),
        cmocka_unit_test(commands_split_as_in_a_shell),
        cmocka_unit_test(defaults_and_merges),
        cmocka_unit_test(mistakes_have_a_place_and_a_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
