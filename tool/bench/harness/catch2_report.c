/* The reporter escapes every < in a text and every quote in an attribute, and writes neither CDATA
 * nor other quotes, so each < starts a tag. */
#include "bench/harness/catch2_report.h"

#include "base/intern.h"
#include "base/strvec.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static char *unescape(const char *text, const char *end)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}};
    char *const plain = mem_alloc((size_t)(end - text) + 1, 1);
    for (char *out = plain; text < end; out++) {
        size_t i = 0;
        while (i < COUNT_OF(entities) && !starts_with(text, entities[i][0]))
            i++;
        *out = *(i < COUNT_OF(entities) ? entities[i][1] : text);
        text += i < COUNT_OF(entities) ? strlen(entities[i][0]) : 1;
    }
    return plain;
}

/* For free(); "" if the tag lacks it. `key` is written as in the tag: ` name="`. */
static char *attribute(const char *tag, const char *key)
{
    const char *const start = memmem(tag, strcspn(tag + 1, "<"), key, strlen(key));
    const char *const value = start ? start + strlen(key) : "";
    return unescape(value, strchrnul(value, '"'));
}

static double number(const char *tag, const char *key)
{
    char *const text = attribute(tag, key);
    const double value = strtod(text, NULL);
    free(text);
    return value;
}

/* A GENERATE runs its benchmarks again under the same names. */
static char *unique_name(Interner *names, const StrVec *path)
{
    char *const plain = strvec_join(path, "/");
    char *name = mem_strdup(plain);
    const size_t known = names->strings.count;
    for (unsigned next = 2; intern_number(names, name) < known; next++) {
        free(name);
        name = mem_printf("%s#%u", plain, next);
    }
    free(plain);
    return name;
}

static bool opens_level(const char *tag)
{
    return starts_with(tag, "<TestCase ") || starts_with(tag, "<Section ") ||
           starts_with(tag, "<BenchmarkResults ");
}

static bool closes_level(const char *tag)
{
    return starts_with(tag, "</TestCase>") || starts_with(tag, "</Section>") ||
           starts_with(tag, "</BenchmarkResults>");
}

Catch2Report catch2_report_parse(const char *xml)
{
    Catch2Report report = {0};
    StrVec path = {0};
    Interner names = {0};
    double iterations = 0;
    for (const char *tag = xml; (tag = strchr(tag, '<')); tag++) {
        if (opens_level(tag)) {
            char *const name = attribute(tag, " name=\"");
            strvec_add(&path, "%s", name);
            free(name);
            iterations = number(tag, " iterations=\"");
        } else if (path.count && closes_level(tag)) {
            free(path.items[--path.count]);
            path.items[path.count] = NULL;
        } else if (path.count && starts_with(tag, "<mean ")) {
            VEC_PUSH(&report.benchmarks,
                     (Catch2Benchmark){
                         mem_strdup(path.items[0]), unique_name(&names, &path),
                         iterations > 0 && iterations <= INT32_MAX ? (int64_t)iterations : 0,
                         number(tag, " value=\"")});
        } else if (path.count && !report.failed &&
                   starts_with(tag, "<OverallResult success=\"false")) {
            report.failed = mem_strdup(path.items[0]);
        }
    }
    interner_free(&names);
    strvec_free(&path);
    return report;
}

void catch2_report_free(Catch2Report *report)
{
    VEC_EACH (benchmark, &report->benchmarks) {
        free(benchmark->test_case);
        free(benchmark->name);
    }
    free(report->benchmarks.items);
    free(report->failed);
    *report = (Catch2Report){0};
}
