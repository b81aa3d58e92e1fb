/* Usage: endless fills|returns|jumps|calls|thunks. Loops until SIGALRM kills it. */
#include <sys/time.h>

int main(int argc, char **argv)
{
    static char bytes[16 << 20];
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, 0);
    const char *const scenario = argc > 1 ? argv[1] : "";
    if (*scenario == 'j')
        __asm__ volatile("lea 1f(%%rip), %%rax; 1: jmp *%%rax" : : : "rax");
    if (*scenario == 'c')
        __asm__ volatile("push %%rax; 1: pop %%rax; call 1b" : : : "rax");
    if (*scenario == 't') /* as a retpoline jumps */
        __asm__ volatile("lea 1f(%%rip), %%rax; 1: call 2f; ud2; 2: mov %%rax, (%%rsp); ret"
                         :
                         :
                         : "rax");
    if (*scenario == 'r')
        __asm__ volatile("1: lea 1b(%%rip), %%rax; push %%rax; ret" : : : "rax");
    for (;;) {
        void *to = bytes;
        unsigned long count = sizeof bytes;
        __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(0) : "memory");
    }
}
