#include "pin/host.h"

#include "pin/call_traits.h"

/* Obsolete names, which every setlocale parses where the package of locales is installed. */
#define LOCALE_ALIASES "/usr/share/locale/locale.alias"

void host_before_call(SyscallState *call)
{
    if (call_opens_to_read(&call->requested, HOST_NAME_FILE) ||
        call_opens_to_read(&call->requested, LOCALE_ALIASES))
        call->issued = (Syscall){
            __NR_openat, {VKI_AT_FDCWD, (Addr) "/dev/null", call_open_flags(&call->requested)}};
}

void host_after_call(const Syscall *call)
{
    if (call->number != __NR_uname)
        return;
    struct vki_new_utsname *const names = (struct vki_new_utsname *)call->args[0];
    VG_(strncpy)(names->nodename, HOST_NAME, sizeof names->nodename);
    VG_(strncpy)(names->release, KERNEL_RELEASE, sizeof names->release);
    VG_(strncpy)(names->version, KERNEL_VERSION, sizeof names->version);
    VG_(strncpy)(names->domainname, HOST_DOMAIN, sizeof names->domainname);
}
