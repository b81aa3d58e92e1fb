/* Calls through the GOT, in the ways that an engine which passes over PLT stubs could get wrong.
 * Each mode fails if a call goes astray. */
#define _GNU_SOURCE
#include "modes.h"
#include "spin.h"

#include <dlfcn.h>
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, ROUNDS = 100 };

long call_labs(long number);
long call_labs_on(long number, void *stack);

#ifdef THROUGH_GOT
#define CALL_LABS "call *labs@GOTPCREL(%rip)"
#else
#define CALL_LABS "call labs@PLT"
#endif
ASSEMBLY(call_labs, "push %rax; " CALL_LABS "; pop %rcx; ret", "");
ASSEMBLY(call_labs_on, "xchg %rsi,%rsp; " CALL_LABS "; ud2", "");

static long negate(long number)
{
    return -number;
}

/* The linker puts the GOT between _DYNAMIC and this. */
extern void *data_start[];

static void **find_slot(void)
{
    void **slot = (void **)_DYNAMIC;
    CHECK(call_labs(-1) == 1);
    while (*slot != dlsym(RTLD_DEFAULT, "labs"))
        CHECK(++slot < data_start);
    return slot;
}

static void rebind(void **slot, void *target)
{
#ifdef READ_ONLY
    char *const page = (char *)slot - (size_t)slot % PAGE;
    CHECK(mprotect(page, PAGE, PROT_READ | PROT_WRITE) == 0);
    *slot = target;
    CHECK(mprotect(page, PAGE, PROT_READ) == 0);
#else
    *slot = target;
#endif
}

static void rebinds(void)
{
    void **const slot = find_slot();
    void *const original = *slot;
    for (long round = 0; round < 4; round++) {
        for (long i = 0; i < ROUNDS; i++)
            CHECK(call_labs(i) == (round % 2 ? -i : i));
        rebind(slot, round % 2 ? original : (void *)negate);
    }
}

static sigjmp_buf after_fault;

static void leave_handler(int signal)
{
    siglongjmp(after_fault, signal);
}

static void overflows(void)
{
    static char handler_stack[1 << 16];
    char *const no_stack = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(sigaltstack(&(stack_t){handler_stack, 0, sizeof handler_stack}, NULL) == 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_handler, .sa_flags = SA_ONSTACK},
              NULL);
    for (volatile int i = 0; i < ROUNDS; i++)
        if (!sigsetjmp(after_fault, 1))
            call_labs_on(1, no_stack + PAGE);
}

/* Without PIE, the handler is a stub. */
static void handles(void)
{
    signal(SIGUSR1, (void (*)(int))srand);
    CHECK(raise(SIGUSR1) == 0);
}

/* Without PIE, the C library's own slot for malloc then leads to a stub of this program's. */
static void passes_two_stubs(void)
{
    void *(*volatile const allocate)(size_t) = malloc;
    for (int i = 0; i < ROUNDS; i++) {
        free(allocate(1));
        char *volatile const copy = strdup(program);
        free(copy);
    }
}

const Mode modes[] = {MODE(rebinds), MODE(overflows), MODE(handles), MODE(passes_two_stubs), {0}};
