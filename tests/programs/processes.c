/* Threads and processes, inside and outside a region. */
#include "spin.h"

#include <irgrind.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

SPINNER(before);
SPINNER(in_thread);
SPINNER(in_child);
SPINNER(in_image);
SPINNER(after);

static char *self;

static void *work(void *barrier)
{
    prctl(PR_SET_NAME, "worker");
    in_thread(100);
    if (barrier)
        pthread_barrier_wait(barrier);
    return NULL;
}

static void one_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

static void crowd(void)
{
    enum { THREADS = 500 };
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    pthread_attr_t small;
    pthread_barrier_init(&barrier, NULL, THREADS);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], &small, work, &barrier) != 0)
            abort();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void image(void)
{
    in_image(40);
}

static void spawn(int then_exec)
{
    if (fork() == 0) {
        in_child(30);
        if (then_exec)
            execl(self, self, "image", NULL);
        _exit(0);
    }
    wait(NULL);
}

static void forks(void)
{
    before(1000);
    spawn(0);
    spawn(0);
    after(5);
}

static void execs(void)
{
    before(1000);
    if (chdir("/") == 0)
        execl(self, self, "image", NULL);
}

static void fails_to_exec(void)
{
    before(1000);
    execl("/no/such/file", "x", NULL);
    execl("/", "x", NULL);
    after(5);
}

static void region(void)
{
    one_thread();
    spawn(1);
}

static void around_region(void)
{
    before(1000);
    one_thread();
    spawn(1);
    region();
    after(5);
}

static void around_requests(void)
{
    before(1000);
    one_thread();
    IRGRIND_START;
    region();
    IRGRIND_STOP;
    spawn(1);
    after(5);
}

int main(int argc, char **argv)
{
    self = realpath(argv[0], NULL);
    SCENARIO(one_thread)
    SCENARIO(crowd)
    SCENARIO(image)
    SCENARIO(forks)
    SCENARIO(execs)
    SCENARIO(fails_to_exec)
    SCENARIO(around_region)
    SCENARIO(around_requests)
    return 2;
}
