#include "process/traced_exec.h"

#include "util/client.h"

#include <pub_tool_seqmatch.h>

static Bool option_matches(const HChar *prefix, const HChar *text)
{
    HChar *const globs = format_string("%s", core_option(prefix)), *rest;
    const HChar *glob = VG_(strtok_r)(globs, ",", &rest);
    while (glob && !VG_(string_match)(glob, text))
        glob = VG_(strtok_r)(NULL, ",", &rest);
    const Bool matches = glob != NULL;
    VG_(free)(globs);
    return matches;
}

Bool traces_children(void)
{
    return VG_(strcmp)(core_option("--trace-children="), "yes") == 0;
}

const HChar *exec_argument(const Syscall *exec, UInt index)
{
    const Addr list = exec->args[exec->number == __NR_execve ? 1 : 2];
    Addr argument = 0;
    copy_from_client(&argument, list + index * sizeof argument, sizeof argument);
    return client_string(argument);
}

Bool exec_is_left_out(const Syscall *exec, const HChar *program)
{
    if (!traces_children() || option_matches("--trace-children-skip=", program))
        return True;
    const HChar *argument;
    for (UInt i = 0; (argument = exec_argument(exec, i)); i++)
        if (i > 0 && option_matches("--trace-children-skip-by-arg=", argument))
            return True;
    return False;
}
