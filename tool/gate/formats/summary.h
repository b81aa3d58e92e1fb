/* The wording of a verdict, which the text, Markdown, HTML and JUnit reports share. */
#ifndef IRGRIND_GATE_FORMATS_SUMMARY_H
#define IRGRIND_GATE_FORMATS_SUMMARY_H

#include "gate/formats/formats.h"
#include "render/document.h"

/* The limits are of each section or list. What goes beyond one is counted, not dropped silently. */
typedef struct {
    Document document;
    const Verdict *verdict;
    size_t most_rows;      /* benchmarks in a table; also sentences in a list */
    size_t most_explained; /* benchmarks that get their reasons and functions */
    size_t most_functions; /* for each of those; 0 for all */
    bool with_unchanged;
    /* Unless NULL, adds to the explanation of each benchmark that changed, within limits or not. */
    void (*illustrate)(Document *document, const Verdict *verdict, const Finding *finding);
} Summary;

/* A summary with no limit on benchmarks. */
Summary summary_new(const Verdict *verdict, Format format, VerdictStyle style, FILE *out);

typedef struct {
    const char *title, *adjective; /* "Regressions", "regressed" */
    Tone tone;
} OutcomeWording;

/* How an outcome is named and coloured. */
OutcomeWording summary_wording(Outcome outcome);

/* "Passed", "Failed" or "Error". */
const char *summary_status(const Verdict *verdict);

/* "Failed: 1 regressed, 12 unchanged", for free(). */
char *summary_headline(const Verdict *verdict);

/* The colour of that. */
Tone summary_tone(const Verdict *verdict);

/* The benchmarks that may have stopped doing their work. This goes at the top. */
void summary_warnings(Summary *summary);

/* What bears on the whole verdict: unpinned counts, errors, the fingerprint and notes. */
void summary_caveats(Summary *summary);

/* A section for each outcome, the worst first. */
void summary_sections(Summary *summary);

/* A table of those findings' metrics that changed, bar instructions and steady. */
void summary_metrics(Summary *summary, const Finding *findings, size_t count);

/* One benchmark's reasons, notes, call path and functions. */
void summary_explain(Summary *summary, const Finding *finding);

#endif
