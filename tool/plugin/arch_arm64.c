#include "arch.h"

#include <libvex.h>
#include <pub_tool_machine.h>

Word arch_syscall(Syscall call)
{
    register UWord x8 __asm__("x8") = call.number;
    register UWord x0 __asm__("x0") = call.args[0];
    register UWord x1 __asm__("x1") = call.args[1];
    register UWord x2 __asm__("x2") = call.args[2];
    register UWord x3 __asm__("x3") = call.args[3];
    register UWord x4 __asm__("x4") = call.args[4];
    register UWord x5 __asm__("x5") = call.args[5];
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return (Word)x0;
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
