#include "cli/gate_outputs.h"

#include "cli/command.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    VerdictWriter *write;
} formats[] = {
    {"text", verdict_write_text},
    {"markdown", verdict_write_markdown},
    {"json", verdict_write_json},
    {"junit", verdict_write_junit},
    {"html", verdict_write_html},
    {"bmf", verdict_write_bmf},
    {"github-benchmark", verdict_write_github_benchmark},
};

bool cli_reports_add(GateReports *reports, const char *request, Error *error)
{
    const size_t length = strcspn(request, ":=");
    const char *const path = request[length] ? request + length + 1 : "-";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strlen(formats[i].name) == length && strncmp(request, formats[i].name, length) == 0) {
            VEC_PUSH(&reports->list,
                     (GateReport){.write = formats[i].write, .path = cli_output_path(path)});
            return true;
        }
    }
    StrVec names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        strvec_add(&names, "%s", formats[i].name);
    char *const list = strvec_join_and_free(&names, ", ");
    error_set(error, "there is no format '%.*s'; choose from %s", (int)length, request, list);
    free(list);
    return false;
}

static bool check_target(const GateReports *reports, const GateReport *report, char *const *inputs,
                         size_t input_count, Error *error)
{
    for (const GateReport *other = reports->list.items; other != report; other++)
        if (other->path && file_is_same(other->path, report->path))
            return error_set(error, "two formats would go to %s", report->path);
    for (size_t i = 0; i < input_count; i++) {
        char *const inside = file_join(inputs[i], RESULTS_FILE);
        const bool clashes =
            file_is_same(inputs[i], report->path) || file_is_same(inside, report->path);
        free(inside);
        if (clashes)
            return error_set(error, "the report would replace %s, which the gate reads",
                             report->path);
    }
    return true;
}

bool cli_reports_open(GateReports *reports, char *const *inputs, size_t input_count, Error *error)
{
    size_t unplaced = 0;
    VEC_EACH (report, &reports->list)
        unplaced += !report->path;
    if (unplaced > 1)
        return error_set(error,
                         "only one format can go to %s; give the others a file each, as in "
                         "--format=json:gate.json",
                         reports->output ? reports->output : "standard output");
    Error unknown;
    if (!unplaced && !cli_reports_add(reports, cli_implied_format(reports->output), &unknown))
        VEC_PUSH(&reports->list, (GateReport){.write = verdict_write_text});
    VEC_EACH (report, &reports->list) {
        if (!report->path)
            report->path = reports->output;
        if (report->path && !(check_target(reports, report, inputs, input_count, error) &&
                              output_open(&report->output, report->path, error)))
            return false;
    }
    return true;
}

static void write_report(const GateReports *reports, const GateReport *report,
                         const Verdict *verdict, FILE *out)
{
    report->write(verdict, (VerdictStyle){cli_terminal(out, reports->full_names), reports->verbose},
                  out);
}

/* Standard output comes last, so that a reader who leaves early costs no file. */
bool cli_reports_write(GateReports *reports, const Verdict *verdict, Error *error)
{
    bool ok = true;
    VEC_EACH (report, &reports->list) {
        if (report->path) {
            write_report(reports, report, verdict, report->output.stream);
            ok &= output_commit(&report->output, error);
        }
    }
    VEC_EACH (report, &reports->list)
        if (!report->path)
            write_report(reports, report, verdict, stdout);
    return ok;
}

void cli_reports_close(GateReports *reports)
{
    VEC_EACH (report, &reports->list)
        output_discard(&report->output);
    free(reports->list.items);
    *reports = (GateReports){0};
}
