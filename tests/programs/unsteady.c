/* Programs whose count depends on something that the levers pin. Each prints what it saw. */
#define _GNU_SOURCE
#include "modes.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <x86intrin.h>
#endif

typedef unsigned long long Value;

static void work(Value steps)
{
    for (volatile Value i = 0; i < steps; i++)
        continue;
}

static void use(const char *name, Value value)
{
    printf("%s %llu\n", name, value);
    work(value % 10007);
}

/* ---- Entropy ---- */

static Value random_value(void)
{
    Value value;
    CHECK(getrandom(&value, sizeof value, 0) == sizeof value);
    return value;
}

static void read_device(const char *path)
{
    Value value;
    const struct iovec halves[] = {{&value, 3}, {(char *)&value + 3, 5}};
    const int fd = dup(open(path, O_RDONLY));
    CHECK(read(fd, &value, 8) == 8);
    use("read", value);
    CHECK(pread(fd, &value, 8, 0) == 8);
    use("pread", value);
    CHECK(readv(fd, halves, 2) == 8);
    use("readv", value);
    CHECK(preadv(fd, halves, 2, 0) == 8);
    use("preadv", value);
    CHECK(preadv2(fd, halves, 2, -1, 0) == 8);
    use("preadv2", value);
}

static void entropy(void)
{
    for (int i = 0; i < 10; i++)
        use("getrandom", random_value());
    read_device("/dev/urandom");
    read_device("/dev/../dev/random");
    use("AT_RANDOM", *(const Value *)getauxval(AT_RANDOM));
}

#ifdef __x86_64__
__attribute__((target("rdrnd"))) static void rdrand(void)
{
    Value value;
    CHECK(_rdrand64_step(&value));
    use("rdrand", value);
}

__attribute__((target("rdseed"))) static void rdseed(void)
{
    Value value;
    CHECK(_rdseed64_step(&value));
    use("rdseed", value);
}
#endif

static void child(void)
{
    use("executed", random_value());
}

static void children(void)
{
    for (int i = 0; i < 2; i++) {
        fflush(stdout);
        if (fork() == 0) {
            use("forked", random_value());
            fflush(stdout);
            execl(program, program, "child", NULL);
            exit(1);
        }
        int status;
        CHECK(wait(&status) > 0 && status == 0);
    }
    use("parent", random_value());
}

/* ---- Time ---- */

static Value nanoseconds(clockid_t clock)
{
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static void clocks(void)
{
    use("time", time(NULL));
    Value polls = 0;
    for (const Value end = nanoseconds(CLOCK_MONOTONIC) + 2000000;
         nanoseconds(CLOCK_MONOTONIC) < end;)
        polls++;
    use("polls", polls);
    for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_BOOTTIME; clock++)
        use("clock_gettime", nanoseconds(clock));

    struct timeval now;
    struct rusage usage;
    struct tms ticks;
    clockid_t own;
    CHECK(gettimeofday(&now, NULL) == 0 && getrusage(RUSAGE_SELF, &usage) == 0);
    CHECK(pthread_getcpuclockid(pthread_self(), &own) == 0);
    use("gettimeofday", now.tv_usec);
    use("getrusage", usage.ru_utime.tv_usec + usage.ru_stime.tv_usec + usage.ru_minflt);
    use("times", times(&ticks));
    use("thread", nanoseconds(own));
#ifdef __x86_64__
    unsigned cpu;
    use("rdtsc", __rdtsc());
    use("rdtscp", __rdtscp(&cpu));
#else
    Value counter;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(counter));
    use("cntvct", counter);
#endif
}

/* ---- The stack and the processor ---- */

static void layout(void)
{
    use("stack", (Value)__builtin_frame_address(0));
    use("argv", (Value)program);
    FILE *const maps = fopen("/proc/self/maps", "r");
    Value size = 0;
    while (getc(maps) != EOF)
        size++;
    fclose(maps);
    use("maps", size);
}

static void processors(void)
{
    cpu_set_t set;
    CHECK(sched_getaffinity(0, sizeof set, &set) == 0);
    use("affinity", CPU_COUNT(&set));
    use("online", sysconf(_SC_NPROCESSORS_ONLN));
    use("configured", sysconf(_SC_NPROCESSORS_CONF));
    use("current", sched_getcpu());
#ifdef __x86_64__
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    use("rdrand", (c & bit_RDRND) != 0);
#endif
}

/* ---- Threads ---- */

static void run_together(void *(*first)(void *), void *(*second)(void *))
{
    pthread_t threads[2];
    CHECK(pthread_create(&threads[0], NULL, first, NULL) == 0);
    CHECK(pthread_create(&threads[1], NULL, second, NULL) == 0);
    CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0);
}

enum { ITEMS = 2000, ROOM = 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int queued;
static Value waits;

static void move_items(int step, int stop)
{
    for (int i = 0; i < ITEMS; i++) {
        work(i % 500);
        pthread_mutex_lock(&lock);
        for (; queued == stop; waits++)
            pthread_cond_wait(&changed, &lock);
        queued += step;
        pthread_cond_signal(&changed);
        pthread_mutex_unlock(&lock);
    }
}

static void *produce(void *unused)
{
    move_items(+1, ROOM);
    return unused;
}

static void *consume(void *unused)
{
    move_items(-1, 0);
    return unused;
}

static void condvar(void)
{
    run_together(produce, consume);
    use("waits", waits);
}

static atomic_bool is_raised;

static void *raise_flag(void *unused)
{
    work(100000);
    usleep(2000);
    is_raised = 1;
    return unused;
}

static void *spin_on_flag(void *unused)
{
    for (; !is_raised; waits++)
        continue;
    return unused;
}

static void spin_wait(void)
{
    run_together(raise_flag, spin_on_flag);
    use("spins", waits);
}

static int ends[2];

static void *fill_pipe(void *unused)
{
    static char bytes[200000];
    for (size_t size = 1; size < sizeof bytes; size += size / 8 + 1) {
        CHECK(write(ends[1], bytes, size) == (ssize_t)size);
        work(3000);
    }
    close(ends[1]);
    return unused;
}

static void *drain_pipe(void *unused)
{
    char bytes[5000];
    for (; read(ends[0], bytes, sizeof bytes) > 0; waits++)
        continue;
    return unused;
}

static void piped(void)
{
    CHECK(pipe(ends) == 0);
    run_together(fill_pipe, drain_pipe);
    use("reads", waits);
}

const Mode modes[] = {
    MODE(entropy),
#ifdef __x86_64__
    MODE(rdrand),  MODE(rdseed),
#endif
    MODE(child),   MODE(children),  MODE(clocks), MODE(layout), MODE(processors),
    MODE(condvar), MODE(spin_wait), MODE(piped),  {NULL, NULL},
};
