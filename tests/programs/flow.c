/* Ways of getting from one function to another. Built without optimisation. */
#include "spin.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <valgrind/valgrind.h>

SPINNER(leaf);
SPINNER(after);

static void shared(long n)
{
    leaf(n);
}

static void cheap(void)
{
    shared(10);
}

static void dear(void)
{
    shared(1000);
}

static void split(void)
{
    cheap();
    dear();
    cheap();
}

static jmp_buf escape;

static void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    leaf(5);
    longjmp(escape, 1);
}

static void jumps(void)
{
    for (volatile int i = 0; i < 100; i++)
        if (!setjmp(escape))
            descend(10);
    after(50);
}

static void dive(long depth)
{
    if (depth > 0)
        dive(depth - 1);
    else
        leaf(7);
}

static void deep(void)
{
    dive(1000000);
    after(1);
}

static void odd(int n);

static void even(int n)
{
    leaf(1);
    if (n > 0)
        odd(n - 1);
}

static void odd(int n)
{
    leaf(2);
    even(n - 1);
}

static void mutual(void)
{
    even(1000);
}

static void eval(void (*function)(long), long n)
{
    function(n);
}

static void outer(long again);

static void inner(long n)
{
    eval(leaf, n);
    eval(outer, 0);
}

static void outer(long again)
{
    if (again)
        eval(inner, 100);
    else
        leaf(10);
}

static void interprets(void)
{
    eval(outer, 1);
}

/* Each prologue builds a part of its caller's frame, in 6 and in 4 instructions. */
ASSEMBLY(prologue, "pop %rax; push %rbp; mov %rsp,%rbp; sub $32,%rsp; push %rax; ret",
         "stp x29, x9, [sp, -16]!; mov x29, sp; sub sp, sp, 32; nop; nop; ret");
ASSEMBLY(jumping_prologue, "pop %rax; push %rbx; push %rbx; jmp *%rax",
         "str x19, [sp, -16]!; nop; mov x10, x30; br x10");
ASSEMBLY(framed, "call prologue; call jumping_prologue; mov $100,%edi; call leaf; leave; ret",
         "mov x9, x30; bl prologue; bl jumping_prologue; mov x0, 100; bl leaf; mov sp, x29;"
         "ldp x29, x30, [sp], 16; ret");
void framed(void);

static void builds_frames(void)
{
    for (int i = 0; i < 3; i++)
        framed();
}

/* Two functions that tail-call each other, a million times. */
ASSEMBLY(ping, "dec %rdi; jnz pong; ret", "subs x0, x0, 1; b.ne pong; ret");
ASSEMBLY(pong, "jmp ping", "b ping");
void ping(long n);

static void volley(void)
{
    ping(1000000);
    after(1);
}

/* Calls itself n times, and each activation but the innermost ends in a tail call of leaf(3). */
ASSEMBLY(walk, "dec %rdi; js 1f; call walk; mov $3,%edi; jmp leaf; 1: ret",
         "subs x0, x0, 1; b.mi 1f; str x30, [sp, -16]!; bl walk; ldr x30, [sp], 16; mov x0, 3;"
         "b leaf; 1: ret");
void walk(long n);

static void unwinds(void)
{
    walk(100);
    after(1);
}

static void binds(void)
{
    for (int i = 0; i < 3; i++)
        after(1 + (rand() & 0));
}

static void generates(void)
{
    void *const code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    install_code(code, spinner_code, sizeof spinner_code);
    ((void (*)(long))code)(100);
    install_code(code, nop_code, sizeof nop_code);
    ((void (*)(void))code)();
    munmap(code, 4096);
    after(1);
}

ASSEMBLY(dispatch, "jmp *%rsi", "br x1");
void dispatch(long n, void *code);

static void dispatches(void)
{
    char *const code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    dispatch(100, install_code(code + 0x100, spinner_code, sizeof spinner_code));
    dispatch(300, install_code(code + 0x200, spinner_code, sizeof spinner_code));
}

static ucontext_t scheduler, coroutines[2];

static void coroutine(int self)
{
    for (;;) {
        leaf(3);
        swapcontext(&coroutines[self], &scheduler);
    }
}

static void switches(void)
{
    static char stacks[2][1 << 16];
    for (int i = 0; i < 2; i++) {
        getcontext(&coroutines[i]);
        coroutines[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
        makecontext(&coroutines[i], (void (*)(void))coroutine, 1, i);
    }
    for (int i = 0; i < 20000; i++)
        swapcontext(&scheduler, &coroutines[i % 2]);
    VALGRIND_MONITOR_COMMAND("status internal");
    after(1);
}

int main(int argc, char **argv)
{
    SCENARIO(split)
    SCENARIO(jumps)
    SCENARIO(deep)
    SCENARIO(mutual)
    SCENARIO(interprets)
    SCENARIO(builds_frames)
    SCENARIO(volley)
    SCENARIO(unwinds)
    SCENARIO(binds)
    SCENARIO(generates)
    SCENARIO(dispatches)
    SCENARIO(switches)
    return 2;
}
