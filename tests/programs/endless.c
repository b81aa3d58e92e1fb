/* Usage: endless fills|returns. Loops until SIGALRM kills it. */
#include <sys/time.h>

int main(int argc, char **argv)
{
    static char bytes[16 << 20];
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, 0);
    if (argc > 1 && argv[1][0] == 'r')
        __asm__ volatile("1: lea 1b(%%rip), %%rax; push %%rax; ret" : : : "rax");
    for (;;) {
        void *to = bytes;
        unsigned long count = sizeof bytes;
        __asm__ volatile("rep stosb" : "+D"(to), "+c"(count) : "a"(0) : "memory");
    }
}
