/* The forms that a verdict can take; docs/gate.md describes them. */
#ifndef IRGRIND_GATE_FORMATS_FORMATS_H
#define IRGRIND_GATE_FORMATS_FORMATS_H

#include "gate/verdict.h"
#include "render/table.h"

/* What only some formats heed. */
typedef struct {
    Terminal terminal;
    bool verbose; /* fold nothing away, and list every function that changed */
} VerdictStyle;

/* The caller checks `out` for errors. */
typedef void VerdictWriter(const Verdict *verdict, VerdictStyle style, FILE *out);

VerdictWriter verdict_write_text;
VerdictWriter verdict_write_markdown; /* leaves out what would not fit a pull-request comment */
VerdictWriter verdict_write_html;     /* reads the profiles of the benchmarks that changed */
VerdictWriter verdict_write_json;
VerdictWriter verdict_write_junit;
VerdictWriter verdict_write_github_annotations; /* marks the lines that grew */

/* A new object for one benchmark of that JSON. Only a `verbose` one has all functions. */
json_t *finding_json(const Finding *finding, bool verbose);

/* These two hold the candidate's counts alone, for services that keep their own history. */
VerdictWriter verdict_write_bmf;
VerdictWriter verdict_write_github_benchmark;

/* Their names on the command line, and the writers in that order. */
#define VERDICT_FORMATS "text|markdown|json|junit|html|bmf|github-benchmark|github-annotations"
static VerdictWriter *const verdict_writers[] = {verdict_write_text,
                                                 verdict_write_markdown,
                                                 verdict_write_json,
                                                 verdict_write_junit,
                                                 verdict_write_html,
                                                 verdict_write_bmf,
                                                 verdict_write_github_benchmark,
                                                 verdict_write_github_annotations};

#endif
