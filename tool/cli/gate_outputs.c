#include "cli/gate_outputs.h"

#include "base/file.h"
#include "cli/output_file.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

bool option_gate_format(const Option *option, const char *value, Error *error)
{
    GateOutputs *const outputs = option->target;
    const size_t length = strcspn(value, ":=");
    const char *const path = value[length] ? value + length + 1 : "-";
    char *const name = mem_strndup(value, length);
    int index;
    const bool known = choice_parse(&index, option->name, VERDICT_FORMATS, name, error);
    free(name);
    if (known)
        VEC_PUSH(&outputs->list, (GateOutput){.write = verdict_writers[index],
                                              .path = strcmp(path, "-") ? path : NULL});
    return known;
}

static bool open_one(const GateOutputs *outputs, GateOutput *one, const StrVec *inputs,
                     Error *error)
{
    for (const GateOutput *other = outputs->list.items; one->path && other != one; other++)
        if (other->path && file_is_same(other->path, one->path))
            return error_set(error, "two formats would go to %s", one->path);
    StrVec files = {0};
    VEC_EACH (input, inputs) {
        strvec_add(&files, "%s", *input);
        strvec_add(&files, "%s/" RESULTS_FILE, *input);
    }
    const bool ok = output_file_open(&one->output, one->path, &files, error);
    strvec_free(&files);
    return ok;
}

bool gate_outputs_open(GateOutputs *outputs, const StrVec *inputs, Error *error)
{
    size_t unplaced = 0;
    VEC_EACH (one, &outputs->list)
        unplaced += !one->path;
    if (unplaced > 1)
        return error_set(error,
                         "only one format can go to %s; give the others a file each, as in "
                         "--format=json:gate.json",
                         outputs->path ? outputs->path : "standard output");
    const char *const implied = implied_choice(outputs->path, VERDICT_FORMATS, "text");
    if (!unplaced)
        VEC_PUSH(&outputs->list,
                 (GateOutput){.write = verdict_writers[choice_index(VERDICT_FORMATS, implied)]});
    VEC_EACH (one, &outputs->list) {
        one->path = one->path ? one->path : outputs->path;
        if (!open_one(outputs, one, inputs, error))
            return false;
    }
    return true;
}

static bool write_one(const GateOutputs *outputs, GateOutput *one, const Verdict *verdict,
                      Error *error)
{
    FILE *const out = one->output.stream;
    one->write(verdict, (VerdictStyle){cli_terminal(out, outputs->full_names), outputs->verbose},
               out);
    return output_file_finish(&one->output, true, error);
}

/* Standard output comes last, so that a reader who leaves early costs no file. */
bool gate_outputs_write(GateOutputs *outputs, const Verdict *verdict, Error *error)
{
    bool ok = true;
    VEC_EACH (one, &outputs->list)
        ok &= !one->path || write_one(outputs, one, verdict, error);
    VEC_EACH (one, &outputs->list)
        ok &= one->path || write_one(outputs, one, verdict, error);
    return ok;
}

void gate_outputs_close(GateOutputs *outputs)
{
    VEC_EACH (one, &outputs->list)
        output_file_finish(&one->output, false, NULL);
    free(outputs->list.items);
    *outputs = (GateOutputs){0};
}
