/* The verdict as a JUnit report: a test case for each benchmark. */
#include "gate/formats/formats.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"
#include "gate/formats/summary.h"

#include <stdlib.h>
#include <string.h>

static void write_attribute(FILE *out, const char *key, const char *text, size_t length)
{
    char *const value = mem_strndup(text, length);
    fprintf(out, " %s=\"", key);
    escape_write(out, ESCAPE_XML, value);
    putc('"', out);
    free(value);
}

/* Holds what the text report says of `finding`, or of the whole comparison for NULL. */
static void write_case(FILE *out, const Verdict *verdict, const Finding *finding,
                       const char *element, const char *message)
{
    Text text;
    Summary summary = summary_new(verdict, FORMAT_TEXT, (VerdictStyle){0}, text_open(&text));
    if (!finding) {
        summary_caveats(&summary);
    } else {
        if (finding_is_compared(finding))
            document_sentence(
                &summary.document, TONE_PLAIN, "%s: %s → %s (%s)", outcome_name(finding->outcome),
                number_count((uint64_t)finding->seeds.counts[SIDE_BASE].median).text,
                number_count((uint64_t)finding->seeds.counts[SIDE_CANDIDATE].median).text,
                number_change(seeds_percent(&finding->seeds)).text);
        else
            document_sentence(&summary.document, TONE_PLAIN, "%s", outcome_name(finding->outcome));
        if (finding->likeness.warning)
            document_sentence(&summary.document, TONE_PLAIN, "Warning: %s",
                              finding->likeness.warning);
        VEC_EACH (reason, &finding->unpinned)
            document_sentence(&summary.document, TONE_PLAIN, "Not pinned: %s", *reason);
        if (finding_layout(finding))
            document_sentence(&summary.document, TONE_PLAIN, "Set aside as layout: %s",
                              number_delta(finding_layout(finding)).text);
        summary_explain(&summary, finding);
        summary_metrics(&summary, finding, 1);
    }
    char *const body = text_close(&text);

    const char *const name = finding ? finding->name : "(the comparison)";
    fputs("    <testcase classname=\"irgrind\"", out);
    write_attribute(out, "name", name, strlen(name));
    fprintf(out, ">\n      <%s", element);
    if (message)
        write_attribute(out, "message", message, strcspn(message, "\n"));
    putc('>', out);
    escape_write_lines(out, ESCAPE_XML, body, 0);
    fprintf(out, "</%s>\n    </testcase>\n", element);
    free(body);
}

void verdict_write_junit(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    (void)style;
    const size_t whole = verdict->errors.count > 0;
    fprintf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"irgrind\" "
        "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
        verdict->findings.count + whole, verdict->counts[OUTCOME_REGRESSED],
        verdict->counts[OUTCOME_ERROR] + whole, verdict->counts[OUTCOME_MISSING]);
    if (whole)
        write_case(out, verdict, NULL, "error", verdict->errors.items[0]);
    VEC_EACH (finding, &verdict->findings) {
        if (finding->outcome == OUTCOME_ERROR)
            write_case(out, verdict, finding, "error", finding->reasons.items[0]);
        else if (finding->outcome == OUTCOME_REGRESSED)
            write_case(out, verdict, finding, "failure", finding->reasons.items[0]);
        else if (finding->outcome == OUTCOME_MISSING)
            write_case(out, verdict, finding, "skipped", "It is missing from the candidate.");
        else
            write_case(out, verdict, finding, "system-out", NULL);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
}
