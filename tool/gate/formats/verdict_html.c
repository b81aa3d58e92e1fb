/* The verdict as one page, with a differential flame graph for each benchmark that changed. */
#include "gate/formats/formats.h"

#include "base/number.h"
#include "gate/formats/summary.h"
#include "render/flame.h"
#include "render/page.h"

#include <stdlib.h>

enum { FEWEST_NODES = 200 };

/* The graphs share what a single one may have, so that a large suite's page still opens. */
static size_t nodes_per_graph(const Verdict *verdict)
{
    const size_t graphs = verdict->findings.count - verdict->counts[OUTCOME_UNCHANGED];
    const size_t share = FLAME_NODES_PAGE / graphs;
    return share < FEWEST_NODES ? FEWEST_NODES : share > FLAME_NODES_SVG ? FLAME_NODES_SVG : share;
}

static void add_flame_graph(Document *document, const Verdict *verdict, const Finding *finding)
{
    Error error;
    CallTree tree;
    if (!attribution_calltree(&tree, finding->results, &verdict->policy->renames, &error)) {
        document_sentence(document, TONE_DIM,
                          "No flame graph, since that takes both runs' profiles: %s",
                          error.message);
        return;
    }
    flame_embed(document->out, &tree, nodes_per_graph(verdict));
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
