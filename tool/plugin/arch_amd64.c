#include "arch.h"

#include <libvex.h>
#include <pub_tool_machine.h>

Word arch_syscall(Syscall call)
{
    register UWord r10 __asm__("r10") = call.args[3];
    register UWord r8 __asm__("r8") = call.args[4];
    register UWord r9 __asm__("r9") = call.args[5];
    Word result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(call.number), "D"(call.args[0]), "S"(call.args[1]), "d"(call.args[2]),
                       "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return result;
}

void arch_pin_instruction(IRDirty *helper)
{
    (void)helper;
}

const HChar *arch_describe_cpu(void)
{
    VexArchInfo info;
    VexArch arch;
    VG_(machine_get_VexArchInfo)(&arch, &info);
    return LibVEX_ppVexHwCaps(arch, info.hwcaps);
}
