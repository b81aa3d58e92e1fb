/* The reports that one run of `irgrind gate` writes, and where each goes. */
#ifndef IRGRIND_CLI_GATE_OUTPUTS_H
#define IRGRIND_CLI_GATE_OUTPUTS_H

#include "base/file.h"
#include "gate/formats/formats.h"

typedef struct {
    VerdictWriter *write;
    const char *path; /* NULL: standard output */
    Output output;
} GateReport;

/* Zeroed, it has none yet. */
typedef struct {
    VEC(GateReport) list;
    const char *output; /* stands for standard output, unless NULL */
    bool verbose, full_names;
} GateReports;

/* Adds FORMAT or FORMAT:FILE, which must outlive `reports`. */
bool cli_reports_add(GateReports *reports, const char *request, Error *error);

/* If nothing goes to `output` yet, adds the format that its name implies, or text. Opens the files,
 * so that a bad path shows before a long run. Refuses to write over one of `inputs`. */
bool cli_reports_open(GateReports *reports, char *const *inputs, size_t input_count, Error *error);

/* Writes every report that it can, and fails if one could not be. */
bool cli_reports_write(GateReports *reports, const Verdict *verdict, Error *error);

/* Frees what `reports` holds. A file that was not written stays as it was. */
void cli_reports_close(GateReports *reports);

#endif
