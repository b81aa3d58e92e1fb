#include "process/audit_log.h"

#include "options/options.h"
#include "output/out_file.h"
#include "pin/clock.h"
#include "process/traced_exec.h"
#include "protocol/audit.h"
#include "util/client.h"
#include "util/private_core.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_deduppoolalloc.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>

static HChar *exec_path; /* of the exec under way */
static Bool called_exit; /* in the latest system call */

/* One write, so that the records of several processes do not mix. What makes it fail also fails
 * the profile, which is reported. */
static void append(const HChar *record)
{
    out_file_open(options.audit_log, True);
    put_text(record);
    put_char('\0');
    out_file_close();
}

static void record_event(AuditKind kind, Int number, const HChar *program)
{
    HChar *const record = format_string("%c%d %s", kind, number, program);
    append(record);
    VG_(free)(record);
}

/* For VG_(free); NULL if `folder` is no open descriptor. */
static HChar *absolute_path(Int folder, const HChar *path)
{
    if (*path == '/')
        return format_string("%s", path);
    static HChar start[VKI_PATH_MAX];
    HChar link[32] = "/proc/self/cwd";
    if (folder != AUDIT_AT_CWD)
        VG_(sprintf)(link, "/proc/self/fd/%d", folder);
    const SSizeT length = VG_(readlink)(link, start, sizeof start - 1);
    if (length <= 0 || *start != '/')
        return NULL;
    start[length] = '\0';
    return format_string("%s%s%s", start, *path ? "/" : "", path);
}

static void record_file(AuditKind kind, const HChar *path)
{
    static DedupPoolAlloc *seen;
    if (!options.audit_files || !path || VG_(strlen)(path) >= VKI_PATH_MAX)
        return;
    if (!seen)
        seen = VG_(newDedupPA)(1 << 16, 1, VG_(malloc), "irgrind.audit", VG_(free));
    HChar *const record = format_string("%c%s", kind, path);
    Bool is_new;
    VG_(allocStrDedupPA)(seen, record, &is_new);
    if (is_new)
        append(record);
    VG_(free)(record);
}

/* The core loads the program, and searches PATH for a bare name, without a call of ours. */
static void record_program(const HChar *name)
{
    const HChar *const search = VG_(strchr)(name, '/') ? NULL : VG_(getenv)("PATH");
    HChar *const folders = format_string("%s", search ? search : "."), *rest;
    Bool found = False;
    for (const HChar *folder = VG_(strtok_r)(folders, ":", &rest); folder && !found;
         folder = VG_(strtok_r)(NULL, ":", &rest)) {
        HChar *const joined = format_string("%s/%s", folder, name);
        HChar *const path = absolute_path(AUDIT_AT_CWD, *name == '/' ? name : joined);
        struct vg_stat status;
        found = path && file_exists(path, &status);
        record_file(AUDIT_RUN, path);
        VG_(free)(path);
        VG_(free)(joined);
    }
    VG_(free)(folders);
}

void audit_start(void)
{
    static Bool started;
    if (!options.audit_log || started)
        return;
    started = True;
    record_event(AUDIT_EXEC_OVER, VG_(getpid)(), VG_(args_the_exename));
    record_program(VG_(args_the_exename));
    record_file(AUDIT_READ, client_file_at(VG_(get_IP)(1))); /* the loader, if there is one */
}

/* A program that is left out of the count may also be absent, as criterion's gnuplot is. */
enum { STATUS_NOT_FOUND = 127 };
static Bool last_exec_was_left_out;

void audit_before_syscall(const Syscall *call)
{
    called_exit = call->number == __NR_exit_group || call->number == __NR_exit;
    if (options.audit_log && call->number == __NR_kill && (Int)call->args[1] != 0)
        record_event(AUDIT_KILL, (Int)call->args[0], VG_(args_the_exename));
    if (options.audit_log && call->number == __NR_exit_group && (UChar)call->args[0] != 0 &&
        !(last_exec_was_left_out && (UChar)call->args[0] == STATUS_NOT_FOUND))
        record_event(AUDIT_FAILURE, (UChar)call->args[0], VG_(args_the_exename));
    const AuditedCall *const row = options.audit_log ? audited_call(call->number) : NULL;
    if (!row || !(options.audit_files || row->kind == AUDIT_RUN))
        return;
    const HChar *const name = row->path < 0 ? "" : client_string(call->args[row->path]);
    if (!name || (!*name && row->kind == AUDIT_LOOK)) /* that is an fstat */
        return;
    HChar *const path =
        absolute_path(row->folder < 0 ? AUDIT_AT_CWD : (Int)call->args[row->folder], name);
    record_file(row->flags < 0 ? row->kind : audit_kind_of_open(call->args[row->flags]), path);
    last_exec_was_left_out =
        row->kind == AUDIT_RUN &&
        exec_is_left_out(call, call->number == __NR_execve || !path ? name : path);
    if (row->kind == AUDIT_RUN && !last_exec_was_left_out) {
        exec_path = format_string("%s", path ? path : name);
        record_event(AUDIT_EXEC, VG_(getpid)(), exec_path);
    }
    VG_(free)(path);
}

void audit_after_syscall(UInt number, SysRes result)
{
    if (!exec_path || (number != __NR_execve && number != __NR_execveat))
        return;
    const Bool denied = sr_isError(result) && sr_Err(result) == VKI_EACCES;
    record_event(denied ? AUDIT_EXEC_DENIED : AUDIT_EXEC_OVER, VG_(getpid)(), exec_path);
    VG_(free)(exec_path);
    exec_path = NULL;
}

static void record_fatal_signal(Int signal)
{
    record_event(AUDIT_FATAL_SIGNAL, signal, VG_(args_the_exename));
}

void audit_finish(void)
{
    if (options.audit_log && clock_was_watched())
        append((const HChar[]){AUDIT_CLOCK, '\0'});
    if (options.audit_log && clock_was_watched_in_region())
        append((const HChar[]){AUDIT_CLOCK_IN_REGION, '\0'});
    if (options.audit_log && !core_on_fatal_signal(record_fatal_signal) && !called_exit)
        record_fatal_signal(0);
}
