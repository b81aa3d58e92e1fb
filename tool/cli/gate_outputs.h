/* The reports that one run of `irgrind gate` writes, and where each goes. */
#ifndef IRGRIND_CLI_GATE_OUTPUTS_H
#define IRGRIND_CLI_GATE_OUTPUTS_H

#include "base/output.h"
#include "cli/option_table.h"
#include "gate/formats/formats.h"

typedef struct {
    VerdictWriter *write;
    const char *path; /* NULL: standard output */
    Output output;
} GateOutput;

/* Zeroed, it has none yet. */
typedef struct {
    VEC(GateOutput) list;
    const char *path; /* stands for standard output, unless NULL */
    bool verbose, full_names;
} GateOutputs;

/* Adds FORMAT or FORMAT:FILE to a GateOutputs. */
OptionParser option_gate_format;

/* If nothing goes to `path` yet, adds the format that its name implies, or text. Opens the files.
 * Refuses to write over one of `inputs`, or over the results in one. */
bool gate_outputs_open(GateOutputs *outputs, const StrVec *inputs, Error *error);

/* Writes every report that it can, and fails if one could not be. */
bool gate_outputs_write(GateOutputs *outputs, const Verdict *verdict, Error *error);

/* Frees what `outputs` holds. A file that was not written stays as it was. */
void gate_outputs_close(GateOutputs *outputs);

#endif
