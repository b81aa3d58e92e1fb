#include "process/exec_state.h"

#include "output/file_names.h"

#include <pub_tool_clientstate.h>

enum { WORDS = sizeof(ExecState) / sizeof(ULong), ADDED_OPTIONS = 2 };

const HChar *exec_state_parse(const HChar *text, ExecState *state)
{
    ULong *const words = (ULong *)state;
    for (SizeT i = 0; i < WORDS; i++) {
        HChar *end;
        words[i] = VG_(strtoull16)(text, &end);
        if (*end != ',') {
            print_message("error: --resume-after-exec is for irgrind's own use");
            VG_(exit)(1);
        }
        text = end + 1;
    }
    return text;
}

void exec_state_add_options(const ExecState *state, const HChar *base)
{
    const ULong *const words = (const ULong *)state;
    HChar text[WORDS * sizeof "ffffffffffffffff,"];
    HChar *end = text;
    for (SizeT i = 0; i < WORDS; i++)
        end += VG_(sprintf)(end, "%llx,", words[i]);
    const HChar *const added[ADDED_OPTIONS] = {
        file_name_option_for_exec(), format_string("--resume-after-exec=%s%s", text, base)};
    for (SizeT i = 0; i < ADDED_OPTIONS; i++)
        VG_(addToXA)(VG_(args_for_valgrind), &added[i]);
}

void exec_state_drop_options(void)
{
    VG_(dropTailXA)(VG_(args_for_valgrind), ADDED_OPTIONS);
}
