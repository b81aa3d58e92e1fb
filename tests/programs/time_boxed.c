/* Ways to run for a set time, and ways to use the clock without doing so. */
#include "spin.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

SPINNER(work);

enum { ROUND = 10000, BOX_NS = 20000000 };

static atomic_int is_over;

static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static long timed(long rounds)
{
    const long start = now();
    for (long i = 0; i < rounds; i++)
        work(ROUND);
    return now() - start;
}

static void on_alarm(int signal)
{
    is_over = signal;
}

static void *keep_time(void *unused)
{
    usleep(BOX_NS / 1000);
    is_over = 1;
    return unused;
}

static void work_until_over(void)
{
    while (!is_over)
        work(ROUND);
}

int main(int argc, char **argv)
{
    const char *const mode = argc > 1 ? argv[1] : "";
    const long start = now();
    if (strcmp(mode, "loop") == 0) {
        while (now() - start < BOX_NS)
            work(ROUND);
    } else if (strcmp(mode, "calibrated") == 0) {
        timed(BOX_NS / timed(1));
    } else if (strcmp(mode, "cycles") == 0) {
        for (const unsigned long long first = __builtin_ia32_rdtsc();
             __builtin_ia32_rdtsc() - first < BOX_NS;)
            work(ROUND);
    } else if (strcmp(mode, "thread") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, keep_time, NULL);
        work_until_over();
    } else if (strcmp(mode, "alarm") == 0) {
        signal(SIGALRM, on_alarm);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
        work_until_over();
    } else if (strcmp(mode, "log") == 0) {
        for (int i = 0; i < 1000; i++)
            printf("%ld: took %ld ns\n", now() - start, timed(1));
    } else if (strcmp(mode, "deadline") == 0) { /* which a faster clock would miss */
        for (int i = 0; i < 800 && now() - start < BOX_NS; i++)
            work(ROUND);
    } else {
        work(ROUND);
        printf("took %ld ns\n", now() - start);
    }
}
