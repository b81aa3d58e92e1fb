#include "engine/vex/faults.h"

#include "callstack/charge.h"
#include "util/client.h"
#include "util/private_core.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_machine.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>

Run *faults_open_run;

Bool faults_are_expected(void)
{
    return VG_(clo_px_file_backed) > VexRegUpdSpAtMemAccess;
}

/* How exact the registers must be to tell which instruction raised `signal`. A division need not
 * touch memory. */
static VexRegisterUpdates updates_for(UWord signal)
{
    if (signal == VKI_SIGFPE)
        return VexRegUpdAllregsAtEachInsn;
    return signal == VKI_SIGSEGV || signal == VKI_SIGBUS ? VexRegUpdAllregsAtMemAccess
                                                         : VexRegUpdSpAtMemAccess;
}

/* The handler that `call`, a sigaction, installs; or 0. */
static Addr handler_installed_by(const Syscall *call)
{
    Addr handler = 0;
    copy_from_client(&handler, call->args[1], sizeof handler);
    return handler == (Addr)VKI_SIG_IGN ? 0 : handler;
}

/* Every Rust program has this handler, and none survives it. Expecting faults would slow them all
 * by a fifth. */
static Bool only_reports_overflow(Addr handler)
{
    const HChar *name;
    return VG_(get_fnname)(VG_(current_DiEpoch)(), handler, &name) &&
           VG_(string_match)("std*::stack_overflow::imp::signal_handler*", name);
}

void faults_before_syscall(const Syscall *call)
{
    const VexRegisterUpdates needed = updates_for(call->args[0]);
    if (call->number != __NR_rt_sigaction || needed <= VG_(clo_px_file_backed) ||
        !core_can_discard_anywhere())
        return;
    const Addr handler = handler_installed_by(call);
    if (!handler || only_reports_overflow(handler))
        return;
    VG_(clo_px_file_backed) = needed;
    if (needed == VexRegUpdAllregsAtEachInsn) /* the default for generated code serves the others */
        VG_(clo_vex_control).iropt_register_updates_default = needed;
    engine->discard_code();
}

void faults_count_open_run(Thread *thread)
{
    if (UNLIKELY(faults_open_run))
        charge_partial_run(thread, faults_open_run, VG_(get_IP)(thread->tid));
    faults_open_run = NULL;
}
