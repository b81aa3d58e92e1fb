/* Programs that outgrow Valgrind's default sizes, or that look at how they were started. The checks
 * hold with or without Valgrind. */
#define _GNU_SOURCE
#include "modes.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

static void run_threads(int count, void *(*function)(void *))
{
    pthread_t *const threads = calloc(count, sizeof *threads);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    for (int i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], &small, function, NULL) == 0);
    for (int i = 0; i < count; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    free(threads);
}

static pthread_barrier_t barrier;

static void *meet(void *unused)
{
    pthread_barrier_wait(&barrier);
    return unused;
}

static void threads_at_once(void)
{
    enum { THREADS = 700 };
    pthread_barrier_init(&barrier, NULL, THREADS);
    run_threads(THREADS, meet);
}

static void threads_after_fork(void)
{
    pthread_barrier_init(&barrier, NULL, 2);
    run_threads(2, meet);
    if (fork() == 0) {
        threads_at_once();
        _exit(0);
    }
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

static void *work_for_several_slices(void *unused)
{
    for (volatile int i = 0; i < 500000; i++)
        continue;
    return unused;
}

static void short_lived_threads(void)
{
    run_threads(100, work_for_several_slices);
}

static int descend(int mebibytes)
{
    volatile char room[1 << 20];
    room[0] = 1;
    return mebibytes ? descend(mebibytes - 1) + room[0] : 0;
}

static void raise_limit_then_descend(void)
{
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_STACK, &limit) == 0);
    limit.rlim_cur = 64 << 20;
    CHECK(setrlimit(RLIMIT_STACK, &limit) == 0 && descend(50) == 50);
}

static void descend_far(void)
{
    CHECK(descend(100) == 100);
}

static void exec_as_applet(void)
{
    execl(program, "an applet, by name", "print_name", NULL);
    exit(1);
}

static void print_name(void)
{
    puts(program);
    CHECK(strcmp(program + strlen(program) + 1, "print_name") == 0);
}

/* Prints what the manual says of Valgrind's limits. */
static void model(void)
{
    int mebibytes = 0;
    while (mebibytes < 100 && sbrk((1 << 20) - 4096) != (void *)-1)
        mebibytes++;
    printf("brk %d\n", mebibytes);
#ifdef __x86_64__
    unsigned a, b, c, d;
    __cpuid_count(7, 0, a, b, c, d);
    printf("hidden %d\n", !(b & (bit_SHA | bit_ADX | bit_AVX512F)) && !(c & bit_VAES));
#endif
}

const Mode modes[] = {
    MODE(model),
    MODE(threads_at_once),
    MODE(threads_after_fork),
    MODE(short_lived_threads),
    MODE(raise_limit_then_descend),
    MODE(descend_far),
    MODE(exec_as_applet),
    MODE(print_name),
    {NULL, NULL},
};
