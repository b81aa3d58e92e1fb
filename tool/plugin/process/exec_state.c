#include "process/exec_state.h"

#include "output/file_names.h"

#include <pub_tool_clientstate.h>

enum { WORDS = offsetof(ExecState, base) / sizeof(ULong), ADDED_OPTIONS = 2 };

static void check(Bool is_valid)
{
    if (!is_valid) {
        print_message("error: --resume-after-exec is for irgrind's own use");
        VG_(exit)(1);
    }
}

static ULong take_number(const HChar **text)
{
    HChar *end;
    const ULong number = VG_(strtoull16)(*text, &end);
    check(*end == ',');
    *text = end + 1;
    return number;
}

ExecState exec_state_parse(const HChar *text)
{
    ExecState state = {0};
    for (SizeT i = 0; i < WORDS; i++)
        ((ULong *)&state)[i] = take_number(&text);
    const SizeT base_length = take_number(&text);
    check(base_length <= VG_(strlen)(text));
    state.base = VG_(memcpy)(allocate_permanent(base_length + 1), text, base_length);
    state.argv0 = text + base_length;
    return state;
}

void exec_state_add_options(const ExecState *state)
{
    const ULong *const words = (const ULong *)state;
    HChar text[WORDS * sizeof "ffffffffffffffff,"];
    HChar *end = text;
    for (SizeT i = 0; i < WORDS; i++)
        end += VG_(sprintf)(end, "%llx,", words[i]);
    const HChar *const added[ADDED_OPTIONS] = {file_name_option_for_exec(),
                                               format_string("--resume-after-exec=%s%lx,%s%s", text,
                                                             VG_(strlen)(state->base), state->base,
                                                             state->argv0)};
    for (SizeT i = 0; i < ADDED_OPTIONS; i++)
        VG_(addToXA)(VG_(args_for_valgrind), &added[i]);
}

void exec_state_drop_options(void)
{
    VG_(dropTailXA)(VG_(args_for_valgrind), ADDED_OPTIONS);
}
