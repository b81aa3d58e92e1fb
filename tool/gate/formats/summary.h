/* A verdict told to people, in the same words in every medium. */
#ifndef IRGRIND_GATE_FORMATS_SUMMARY_H
#define IRGRIND_GATE_FORMATS_SUMMARY_H

#include "gate/verdict.h"
#include "render/document.h"

enum { ACCOUNT_FUNCTIONS = 8 };

/* The limits are of each section or list. What goes beyond one is counted, not dropped silently. */
typedef struct {
    Prose prose;
    const Verdict *verdict;
    size_t most_rows;      /* benchmarks in a table; also sentences in a list */
    size_t most_explained; /* benchmarks that get their reasons and functions */
    size_t most_functions; /* for each of those; 0 for all */
    bool with_unchanged;
    /* Unless NULL, adds to the explanation of each benchmark that changed, within limits or not. */
    void (*illustrate)(Prose *prose, const Verdict *verdict, const Finding *finding);
} Account;

typedef struct {
    const char *title, *tally; /* "Regressions", "regressed" */
    Tone tone;
} OutcomeWords;

/* How an outcome is named and coloured. */
OutcomeWords account_words(Outcome outcome);

/* "Passed", "Failed" or "Error". */
const char *account_ruling(const Verdict *verdict);

/* "Failed: 1 regressed, 12 unchanged", for free(). */
char *account_headline(const Verdict *verdict);

/* The colour of that. */
Tone account_tone(const Verdict *verdict);

/* What bears on the whole verdict: inexact counts, errors, the fingerprint and notes. */
void account_caveats(Account *account);

/* A section for each outcome, the worst first. */
void account_sections(Account *account);

/* One benchmark's reasons, notes, call path and functions. */
void account_explain(Account *account, const Finding *finding);

#endif
