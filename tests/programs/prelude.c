/* Usage: prelude SCENARIO N. Runs N rounds of a loop, and then a region whose count follows the
 * clock or the order of threads. */
#include "spin.h"

#include <irgrind.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

SPINNER(spin);

static long rounds;
static atomic_long progress;
static pthread_barrier_t start;

static long long now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void follow_clocks(void)
{
    const long long times[] = {now(CLOCK_REALTIME), now(CLOCK_PROCESS_CPUTIME_ID),
                               now(CLOCK_THREAD_CPUTIME_ID)};
    spin(1 + (times[0] + times[1] + times[2]) % 9973);
}

static void region(void (*body)(void))
{
    IRGRIND_START;
    body();
    IRGRIND_STOP;
}

static void clocks(void)
{
    now(CLOCK_MONOTONIC);
    spin(rounds);
    region(follow_clocks);
    spin(rounds);
    region(follow_clocks);
}

static void zeroed(void)
{
    IRGRIND_START;
    spin(rounds);
    IRGRIND_ZERO;
    follow_clocks();
    IRGRIND_STOP;
}

static void deadline(void)
{
    spin(rounds);
    const long long end = now(CLOCK_MONOTONIC) + 1000000;
    IRGRIND_START;
    while (now(CLOCK_MONOTONIC) < end)
        progress++;
    follow_clocks();
    IRGRIND_STOP;
    printf("%ld\n", progress);
}

static void *work(void *unused)
{
    pthread_barrier_wait(&start);
    for (;;)
        progress++;
    return unused;
}

static void race(void)
{
    pthread_barrier_wait(&start);
    spin(700000);
    while (progress < 200000)
        continue;
    spin(1 + progress % 9973);
}

static void prepare_race(void)
{
    pthread_t worker;
    pthread_barrier_init(&start, NULL, 2);
    pthread_create(&worker, NULL, work, NULL);
    spin(rounds);
}

static void threads(void)
{
    prepare_race();
    region(race);
}

static void threads_zeroed(void)
{
    prepare_race();
    IRGRIND_START;
    spin(rounds);
    IRGRIND_ZERO;
    race();
    IRGRIND_STOP;
}

/* Prints how long the loop took by the program's clock. */
static void timed_outside(void)
{
    region(follow_clocks);
    const long long began = now(CLOCK_MONOTONIC);
    spin(rounds);
    printf("%lld\n", now(CLOCK_MONOTONIC) - began);
}

int main(int argc, char **argv)
{
    rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    SCENARIO(clocks)
    SCENARIO(zeroed)
    SCENARIO(deadline)
    SCENARIO(threads)
    SCENARIO(threads_zeroed)
    SCENARIO(timed_outside)
    return 2;
}
