/* The verdict as one page, with a differential flame graph for each benchmark that changed. */
#include "gate/formats/formats.h"

#include "base/number.h"
#include "gate/formats/summary.h"
#include "render/flame.h"
#include "render/page.h"

#include <stdlib.h>

static void add_flame_graph(Document *document, const Verdict *verdict, const Finding *finding)
{
    Error error;
    CallTree tree;
    if (!attribution_calltree(&tree, finding->results, finding->metric, &verdict->policy->renames,
                              &error)) {
        document_sentence(document, TONE_DIM,
                          "No flame graph, since that takes both runs' profiles: %s",
                          error.message);
        return;
    }
    const size_t graphs = verdict->findings.count - verdict->counts[OUTCOME_UNCHANGED];
    flame_embed(document->out, &tree, flame_share_nodes(graphs));
    calltree_free(&tree);
    if (finding->seeds.seed_count > 1)
        document_sentence(document, TONE_DIM, "The flame graph is of seed 0.");
}

static void write_summary(FILE *out, const Verdict *verdict)
{
    PageFigure figures[1 + OUTCOMES] = {
        {"Verdict", summary_status(verdict), summary_tone(verdict)}};
    Number counts[OUTCOMES];
    size_t count = 1;
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        const OutcomeWording words = summary_wording(outcome);
        counts[outcome] = number_count(verdict->counts[outcome]);
        if (verdict->counts[outcome])
            figures[count++] = (PageFigure){words.title, counts[outcome].text, words.tone};
    }
    page_figures(out, figures, count);
}

void verdict_write_html(const Verdict *verdict, VerdictStyle style, FILE *out)
{
    Summary summary = summary_new(verdict, FORMAT_HTML, style, out);
    summary.illustrate = add_flame_graph;
    char *const headline = summary_headline(verdict);
    page_begin(out, headline);
    free(headline);
    write_summary(out, verdict);
    fputs("<section id=\"verdict\">\n", out);
    summary_warnings(&summary);
    summary_caveats(&summary);
    summary_sections(&summary);
    fputs("</section>\n", out);
    page_end(out);
}
