#include "engine/direct/cpu.h"

#include "util/arch.h"

#include <asm/prctl.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_threadstate.h>

Cpu cpu;

enum {
    ARITHMETIC_FLAGS = 0x8d5,
    DIRECTION_FLAG = 0x400,
    DEFAULT_MXCSR = 0x1f80,
    MXCSR_ROUNDING_SHIFT = 13,
};

static Service *service;
static void (*enter)(const UChar *code);
static const UChar *call_service;

/* ---- Segment bases ---- */

typedef struct {
    Addr fs, gs;
} Bases;

static Bases *bases_by_thread; /* what the kernel has for each */
static Bases *bases;           /* the running thread's */
static Bool can_write_bases;

static Bool kernel_allows_wrgsbase(void)
{
    enum { AT_HWCAP2 = 26, HWCAP2_FSGSBASE = 2 };
    UWord vector[2 * 64] = {0};
    const Word fd = SYSCALL(openat, VKI_AT_FDCWD, (Addr) "/proc/self/auxv", VKI_O_RDONLY);
    if (fd < 0)
        return False;
    SYSCALL(read, fd, (Addr)vector, sizeof vector);
    SYSCALL(close, fd);
    for (SizeT i = 0; i < COUNT_OF(vector); i += 2)
        if (vector[i] == AT_HWCAP2)
            return (vector[i + 1] & HWCAP2_FSGSBASE) != 0;
    return False;
}

void cpu_note_thread(ThreadId tid)
{
    bases_by_thread[tid] = (Bases){~0UL, ~0UL};
}

static void set_counter_base(Addr base)
{
    bases->gs = base;
    if (can_write_bases)
        __asm__ volatile("wrgsbase %0" : : "r"(base));
    else
        SYSCALL(arch_prctl, ARCH_SET_GS, base);
}

/* Brings what generated code keeps of the EngineState up to date. */
static inline void load_engine_state(void)
{
    const EngineState *const state = cpu_engine_state();
    if (UNLIKELY(bases->gs != (Addr)state->counters))
        set_counter_base((Addr)state->counters);
    /* The check looks at the top 16 bits of the difference alone. */
    cpu.last_clock = MIN(state->deadline, state->clock + (1ULL << 47)) - 1;
}

/* ---- Flags ---- */

void hold_flags(void)
{
    spill(RAX);
    bare(LAHF);
    seto(sized(RAX, 1));
}

/* Adding 127 overflows if SETO stored a 1. */
static void load_flags_from_ax(void)
{
    add(sized(RAX, 1), imm(127));
    bare(SAHF);
}

void release_flags(void)
{
    load_flags_from_ax();
    unspill(RAX);
}

void restore_direction(Operand flags)
{
    test(flags, imm(DIRECTION_FLAG));
    const Jump forwards = jcc(IF_EQUAL, NULL);
    bare(STD);
    land(forwards);
}

/* POPF would take several times as long. Overwrites RAX and RCX. */
static void emit_load_flags(void)
{
    restore_direction(dword(VARIABLE(cpu.flags)));
    mov(dword(RCX), dword(VARIABLE(cpu.flags)));
    mov(dword(RAX), dword(RCX));
    shl(dword(RAX), 8);
    shr(dword(RCX), 11); /* the overflow flag */
    and_(dword(RCX), imm(1));
    add(dword(RAX), dword(RCX));
    load_flags_from_ax();
}

/* ---- Between the program and C ---- */

/* These two are in the guest state that RAX points to. */
static Operand guest_register(UInt number)
{
    return memory(RAX, (Long)(offsetof(VexGuestAMD64State, guest_RAX) + number * sizeof(ULong)));
}

static Operand guest_vector(UInt number, UInt half)
{
    return memory(RAX,
                  (Long)(offsetof(VexGuestAMD64State, guest_YMM0) + number * 32UL + half * 16UL));
}

static Operand guest_clock(void)
{
    const SizeT offset = sizeof(VexGuestAMD64State) + offsetof(EngineState, clock);
    return memory(RAX, (Long)offset);
}

/* Loads the program's registers, and goes to the address in RAX. */
static void emit_resume(void)
{
    mov(VARIABLE(cpu.resume), RAX);
    mov(RAX, VARIABLE(cpu.guest));
    movq(CLOCK, guest_clock());
    static const ULong numbers[SMALL_NUMBERS] = {1, 2, 3, 4, 5};
    for (UInt i = 0; i < SMALL_NUMBERS; i++)
        movq(SMALL_NUMBER(numbers[i]), VARIABLE(numbers[i]));

    /* Intel's processors run SSE code slowly unless told that the upper halves are unused. */
    vmovdqu(VECTOR(0), guest_vector(0, 1));
    for (UInt i = 1; i < 16; i++)
        vpor(VECTOR(0), guest_vector(i, 1));
    vptest(VECTOR(0), VECTOR(0));
    for (UInt i = 0; i < 16; i++)
        vmovdqu(VECTOR(i), guest_vector(i, 0));
    const Jump uses_upper_halves = jcc(IF_NOT_EQUAL, NULL);
    bare(VZEROUPPER);
    land(uses_upper_halves);

    emit_load_flags();
    mov(RAX, VARIABLE(cpu.guest));
    for (UInt i = 16; i-- > 0;)
        mov(GPR(i), guest_register(i));
    jmp_via(VARIABLE(cpu.resume));
}

/* Stores the program's registers, and switches to the core's stack. */
static void emit_suspend(void)
{
    spill(RAX);
    mov(RAX, VARIABLE(cpu.guest));
    for (UInt i = 1; i < 16; i++)
        mov(guest_register(i), GPR(i));
    mov(RCX, VARIABLE(cpu.spills[RAX.base]));
    mov(guest_register(RAX.base), RCX);
    movq(guest_clock(), CLOCK);
    for (UInt i = 0; i < 16; i++)
        vmovdqu(guest_vector(i, 0), VECTOR(i));
    bare(VZEROUPPER);
    mov(RSP, VARIABLE(cpu.host_sp));
    bare(PUSHF);
    pop(VARIABLE(cpu.flags));
    bare(CLD);
}

static const UChar *run_service(void)
{
    const UChar *const code = service();
    load_engine_state();
    return code;
}

void cpu_start(Service *serve)
{
    /* The callee-saved registers, and one more to align the stack. */
    static const UChar preserved[] = {3, 5, 12, 13, 14, 15, 1};
    service = serve;
    bases_by_thread = VG_(calloc)("irgrind.bases", VG_N_THREADS, sizeof(Bases));
    can_write_bases = kernel_allows_wrgsbase();

    enter = (void (*)(const UChar *))(Addr)here;
    for (SizeT i = 0; i < COUNT_OF(preserved); i++)
        push(GPR(preserved[i]));
    mov(VARIABLE(cpu.host_sp), RSP);
    mov(RAX, RDI);
    const UChar *const resume = here;
    emit_resume();

    call_service = here;
    emit_suspend();
    call((const UChar *)(Addr)run_service);
    test(RAX, RAX);
    jcc(IF_NOT_EQUAL, resume);
    bare(EMMS);
    for (SizeT i = COUNT_OF(preserved); i-- > 0;)
        pop(GPR(preserved[i]));
    bare(RET);
}

void cpu_emit_service(Reason reason)
{
    mov(VARIABLE(cpu.reason), imm(reason));
    jmp(call_service);
}

/* The other flags exist only in the guest state. */
void cpu_store_flags(ULong flags)
{
    const ULong real = ARITHMETIC_FLAGS | DIRECTION_FLAG;
    const ULong others = cpu.guest->guest_IDFLAG << 21 | cpu.guest->guest_ACFLAG << 18;
    LibVEX_GuestAMD64_put_rflags(others | (flags & real), cpu.guest);
}

static void set_mxcsr(UInt value)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(value));
}

void cpu_run(VexGuestAMD64State *guest, const UChar *code)
{
    cpu.guest = guest;
    bases = &bases_by_thread[VG_(get_running_tid)()];
    /* The core has no thread-local storage, so the program's FS can stay. */
    if (UNLIKELY(bases->fs != guest->guest_FS_CONST))
        SYSCALL(arch_prctl, ARCH_SET_FS, bases->fs = guest->guest_FS_CONST);
    load_engine_state();
    cpu.flags = LibVEX_GuestAMD64_get_rflags(guest);
    cpu.mxcsr = DEFAULT_MXCSR | (guest->guest_SSEROUND & 3) << MXCSR_ROUNDING_SHIFT;
    if (UNLIKELY(cpu.mxcsr != DEFAULT_MXCSR))
        set_mxcsr((UInt)cpu.mxcsr);

    enter(code);

    if (UNLIKELY(cpu.mxcsr != DEFAULT_MXCSR))
        set_mxcsr(DEFAULT_MXCSR);
    cpu_store_flags(cpu.flags);
}
