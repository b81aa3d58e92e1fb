/* Signal handlers, faults and deaths. */
#include "spin.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

SPINNER(leaf);
SPINNER(handling);
SPINNER(after);

/* Eight instructions, of which the fourth stores to the argument. */
ASSEMBLY(touch, "nop; nop; nop; movb $1,(%rdi); nop; nop; nop; ret",
         "nop; nop; nop; strb wzr, [x0]; nop; nop; nop; ret");
void touch(void *address);

/* Six instructions, of which the fourth divides by zero. On arm64 that is no fault. */
ASSEMBLY(divide, "xor %ecx,%ecx; xor %edx,%edx; mov %edi,%eax; div %ecx; mov %eax,-8(%rsp); ret",
         "ret");
void divide(int n);

static void install(int signal, void (*handler)(int), int flags)
{
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static volatile sig_atomic_t handled;

static void handler(int signal)
{
    (void)signal;
    handling(10);
    handled++;
}

static void raise_often(void)
{
    for (int i = 0; i < 100; i++)
        raise(SIGUSR1);
    after(1);
}

static void handles(void)
{
    install(SIGUSR1, handler, 0);
    raise_often();
}

static void alternates(void)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    install(SIGUSR1, handler, SA_ONSTACK);
    raise_often();
}

static void ticks(void)
{
    install(SIGALRM, handler, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    leaf(50000000);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    if (!handled)
        abort();
}

static sigjmp_buf escape;

static void leaver(int signal)
{
    (void)signal;
    handling(10);
    siglongjmp(escape, 1);
}

static void escapes(void)
{
    install(SIGSEGV, leaver, 0);
    for (volatile int i = 0; i < 100; i++)
        if (!sigsetjmp(escape, 1))
            touch(NULL);
    after(1);
}

static void divides(void)
{
    install(SIGFPE, leaver, 0);
    for (volatile int i = 0; i < 100; i++)
        if (!sigsetjmp(escape, 1))
            divide(i);
    after(1);
}

static void *page;

static void mender(int signal)
{
    (void)signal;
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void resumes(void)
{
    page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    install(SIGSEGV, mender, 0);
    for (int i = 0; i < 100; i++) {
        mprotect(page, 4096, PROT_NONE);
        touch(page);
    }
}

static void crashes(void)
{
    leaf(100);
    touch(NULL);
}

static void terminates(void)
{
    leaf(100);
    raise(SIGTERM);
}

int main(int argc, char **argv)
{
    SCENARIO(handles)
    SCENARIO(alternates)
    SCENARIO(ticks)
    SCENARIO(escapes)
    SCENARIO(divides)
    SCENARIO(resumes)
    SCENARIO(crashes)
    SCENARIO(terminates)
    return 2;
}
