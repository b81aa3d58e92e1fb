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
__asm__(".text\n.type prologue,@function\nprologue: pop %rax\npush %rbp\nmov %rsp,%rbp\n"
        "sub $32,%rsp\npush %rax\nret\n.size prologue,.-prologue\n"
        ".type jumping_prologue,@function\njumping_prologue: pop %rax\npush %rbx\npush %rbx\n"
        "jmp *%rax\n.size jumping_prologue,.-jumping_prologue\n"
        ".type framed,@function\nframed: call prologue\ncall jumping_prologue\nmov $100,%edi\n"
        "call leaf\nleave\nret\n.size framed,.-framed");
void framed(void);

static void builds_frames(void)
{
    for (int i = 0; i < 3; i++)
        framed();
}

/* Two functions that tail-call each other, a million times. */
__asm__(".text\n.type ping,@function\nping: dec %rdi\njnz pong\nret\n.size ping,.-ping\n"
        ".type pong,@function\npong: jmp ping\n.size pong,.-pong");
void ping(long n);

static void volley(void)
{
    ping(1000000);
    after(1);
}

/* Calls itself n times, and each activation but the innermost ends in a tail call of leaf(3). */
__asm__(".text\n.type walk,@function\nwalk: dec %rdi\njs 1f\ncall walk\nmov $3,%edi\njmp leaf\n"
        "1: ret\n.size walk,.-walk");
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
    static const unsigned char spin[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
    static const unsigned char nops[] = {0x90, 0x90, 0x90, 0xc3};
    void *const code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, spin, sizeof spin);
    ((void (*)(long))code)(100);
    memcpy(code, nops, sizeof nops);
    ((void (*)(void))code)();
    munmap(code, 4096);
    after(1);
}

__asm__(".text\n.type dispatch,@function\ndispatch: jmp *%rsi\n.size dispatch,.-dispatch");
void dispatch(long n, void *code);

static void dispatches(void)
{
    static const unsigned char spin[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
    char *const code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    dispatch(100, memcpy(code + 0x100, spin, sizeof spin));
    dispatch(300, memcpy(code + 0x200, spin, sizeof spin));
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
