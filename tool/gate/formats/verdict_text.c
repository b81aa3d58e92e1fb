/* The verdict for a terminal or a log, and for a pull-request comment. */
#include "gate/formats/formats.h"

#include "base/text.h"
#include "gate/formats/summary.h"

#include <stdlib.h>

/* GitHub takes 65,536 characters. Counting bytes, with room left for a workflow's own lines. */
enum { COMMENT_BYTES = 64000, FIRST_ROWS = 1024, ROWS_PER_EXPLANATION = 8 };

static void write_headline(Summary *summary)
{
    char *const headline = summary_headline(summary->verdict);
    document_heading(&summary->document, 1, summary_tone(summary->verdict), "%s", headline);
    free(headline);
}

/* The verdict comes last, where a terminal and a CI log are read from. */
void verdict_write_text(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    Summary summary = summary_new(verdict, FORMAT_TEXT, style, out);
    summary_warnings(&summary);
    summary_sections(&summary);
    write_headline(&summary);
    summary_caveats(&summary);
}

/* Halves the limits until it fits. With no rows, nothing of the user's text is left, so it does. */
void verdict_write_markdown(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    style.verbose = false;
    for (size_t rows = FIRST_ROWS;; rows /= 2) {
        Text text;
        Summary summary = summary_new(verdict, FORMAT_MARKDOWN, style, text_open(&text));
        summary.most_rows = rows;
        summary.most_explained = (rows + ROWS_PER_EXPLANATION - 1) / ROWS_PER_EXPLANATION;
        write_headline(&summary);
        summary_warnings(&summary);
        summary_caveats(&summary);
        summary_sections(&summary);
        char *const comment = text_close(&text);
        const bool fits = text.length <= COMMENT_BYTES;
        if (fits)
            fputs(comment, out);
        free(comment);
        if (fits)
            return;
    }
}
