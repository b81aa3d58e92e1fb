/* Waits of every kind that end by a timeout or a signal, and clocks across fork and exec. The
 * checks hold with or without Valgrind. */
#define _GNU_SOURCE
#include "modes.h"
#include "spin.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/rtc.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/timex.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MILLISECOND 1000000LL
#define SECOND 1000000000LL

enum { SHORT = 20, LONG = 300 }; /* milliseconds */

SPINNER(spin);

static long long now(clockid_t clock)
{
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static const struct timespec *after(clockid_t clock, int milliseconds)
{
    static struct timespec time;
    const long long end = now(clock) + milliseconds * MILLISECOND;
    time = (struct timespec){end / SECOND, end % SECOND};
    return &time;
}

/* Checks that the wait took no less than it should, and prints how long it did take. */
#define TIMED(name, milliseconds, condition)                                 \
    do {                                                                     \
        const long long began = now(CLOCK_MONOTONIC);                        \
        CHECK(condition);                                                    \
        const long long took = (now(CLOCK_MONOTONIC) - began) / MILLISECOND; \
        CHECK(took >= (milliseconds));                                       \
        printf("%s %lld\n", name, took);                                     \
    } while (0)

static void *wait_for_ever(void *unused)
{
    sigset_t all;
    sem_t never;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    sem_init(&never, 0, 0);
    sem_wait(&never);
    return unused;
}

/* With a second thread, waits go through the scheduler. */
static void company(void)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, wait_for_ever, NULL) == 0);
    usleep(20000);
}

static void condition(void)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&lock);
    TIMED("condition", LONG,
          pthread_cond_timedwait(&never, &lock, after(CLOCK_REALTIME, LONG)) == ETIMEDOUT);
}

static void timeouts(void)
{
    const struct timespec span = {0, SHORT * MILLISECOND};
    struct timeval limit = {0, SHORT * 1000};
    struct epoll_event event;
    sigset_t none;
    sem_t never;
    int ends[2];
    sigemptyset(&none);
    sem_init(&never, 0, 0);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0);
    struct pollfd entry = {ends[0], POLLIN, 0};

    TIMED("nanosleep", SHORT, nanosleep(&span, NULL) == 0);
    TIMED("until_date", SHORT,
          !clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, after(CLOCK_REALTIME, SHORT), NULL));
    TIMED("semaphore", SHORT,
          sem_clockwait(&never, CLOCK_MONOTONIC, after(CLOCK_MONOTONIC, SHORT)) &&
              errno == ETIMEDOUT);
    TIMED("poll", SHORT, poll(&entry, 1, SHORT) == 0);
    TIMED("ppoll", SHORT, ppoll(&entry, 1, &span, &none) == 0);
    TIMED("select", SHORT, select(0, NULL, NULL, NULL, &limit) == 0 && limit.tv_usec == 0);
    TIMED("epoll", SHORT, epoll_wait(epoll_create1(0), &event, 1, SHORT) == 0);
    TIMED("sigtimedwait", SHORT, sigtimedwait(&none, NULL, &span) < 0 && errno == EAGAIN);
    TIMED("recv", SHORT, recv(ends[0], &event, 1, 0) < 0 && errno == EAGAIN);
}

static void bad_arguments(void)
{
    const struct timespec too_fine = {0, SECOND};
    struct timespec time;
    char byte;
    CHECK(nanosleep(&too_fine, NULL) < 0 && errno == EINVAL);
    CHECK(nanosleep((const struct timespec *)8, NULL) < 0 && errno == EFAULT);
    CHECK(clock_gettime(99, &time) < 0 && errno == EINVAL);
    CHECK(read(999, &byte, 1) < 0 && errno == EBADF);
    CHECK(epoll_wait(open("/dev/zero", O_RDONLY), &(struct epoll_event){0}, 1, -1) < 0);
}

static volatile sig_atomic_t signals;
static int wakeup[2];

static void on_signal(int number)
{
    (void)number;
    signals++;
    if (wakeup[1])
        CHECK(write(wakeup[1], "", 1) == 1);
}

static void handle(int number, int flags)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = flags};
    CHECK(sigaction(number, &action, NULL) == 0);
}

static void signal_self(void)
{
    handle(SIGUSR1, 0);
    CHECK(kill(getpid(), SIGUSR1) == 0 && signals == 1);
    CHECK(raise(SIGUSR1) == 0 && signals == 2);
    signals = 0;
}

/* It repeats, in case the first signal comes before the wait that it is meant to end. */
static int tick(int milliseconds)
{
    const struct timeval span = {0, milliseconds * 1000};
    return setitimer(ITIMER_REAL, &(struct itimerval){span, span}, NULL) == 0;
}

static void timers(void)
{
    struct timespec left;
    sem_t never;
    char byte;
    sem_init(&never, 0, 0);
    handle(SIGALRM, 0);
    TIMED("pause", SHORT, tick(SHORT) && pause() < 0);
    CHECK(nanosleep(&(struct timespec){100, 0}, &left) < 0 && errno == EINTR);
    CHECK(left.tv_sec > 50 && left.tv_sec <= 100);
    CHECK(sem_wait(&never) < 0 && errno == EINTR);
    CHECK(poll(NULL, 0, -1) < 0 && errno == EINTR);
    int ends[2];
    CHECK(pipe(ends) == 0 && read(ends[0], &byte, 1) < 0 && errno == EINTR);
    handle(SIGALRM, SA_RESTART);
    wakeup[1] = ends[1];
    CHECK(read(ends[0], &byte, 1) == 1);
    tick(0);
    wakeup[1] = 0;

    const int timer = timerfd_create(CLOCK_REALTIME, 0);
    long long expiries;
    TIMED("timerfd", SHORT,
          timerfd_settime(timer, TFD_TIMER_ABSTIME,
                          &(struct itimerspec){.it_value = *after(CLOCK_REALTIME, SHORT)},
                          NULL) == 0 &&
              read(timer, &expiries, sizeof expiries) > 0);
}

static void unexpired_alarm(void)
{
    alarm(1000);
    usleep(1000);
    alarm(0);
}

/* Prints how much longer a million more instructions take. */
static void rate(void)
{
    long long took[3];
    for (int i = 0; i < 3; i++) {
        const long long began = now(CLOCK_MONOTONIC);
        spin(1 + 500000L * i);
        took[i] = now(CLOCK_MONOTONIC) - began;
    }
    printf("%lld\n", took[2] - took[1]);
}

#define TIMED_LOOP(name, condition)                                       \
    do {                                                                  \
        int rounds = 0;                                                   \
        const long long end = now(CLOCK_MONOTONIC) + SHORT * MILLISECOND; \
        for (; now(CLOCK_MONOTONIC) < end; rounds++)                      \
            CHECK(condition);                                             \
        printf("%s %d\n", name, rounds);                                  \
    } while (0)

static int fork_and_reap(void)
{
    if (fork() == 0)
        _exit(0);
    return wait(NULL) > 0;
}

static void slow_calls(void)
{
    static char buffer[1 << 20];
    const int zeros = open("/dev/zero", O_RDONLY), file = memfd_create("file", 0);
    TIMED_LOOP("read", read(zeros, buffer, sizeof buffer) == sizeof buffer);
    TIMED_LOOP("fsync", fsync(file) == 0);
    TIMED_LOOP("fork", fork_and_reap());
}

static void print_passed(const char *name, long long seconds_left, long long nanoseconds_left)
{
    printf("%s %lld\n", name, ((100 - seconds_left) * SECOND - nanoseconds_left) / MILLISECOND);
}

/* Prints the milliseconds that each timer says have passed, after 50 million instructions. */
static void time_left(void)
{
    struct itimerval interval = {.it_value = {100, 0}};
    struct itimerspec setting = {.it_value = {100, 0}};
    timer_t timer;
    const int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    CHECK(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    CHECK(timer_settime(timer, 0, &setting, NULL) == 0);
    CHECK(timerfd_settime(fd, 0, &setting, NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &interval, &interval) == 0 && !timerisset(&interval.it_value));
    spin(25000000);
    CHECK(getitimer(ITIMER_REAL, &interval) == 0);
    print_passed("getitimer", interval.it_value.tv_sec, interval.it_value.tv_usec * 1000);
    CHECK(timer_gettime(timer, &setting) == 0);
    print_passed("timer_gettime", setting.it_value.tv_sec, setting.it_value.tv_nsec);
    CHECK(timerfd_gettime(fd, &setting) == 0);
    print_passed("timerfd_gettime", setting.it_value.tv_sec, setting.it_value.tv_nsec);

    /* Five seconds of the program's, which take far less. */
    const int file = memfd_create("file", 0);
    for (int i = 0; i < 5000; i++)
        CHECK(fsync(file) == 0);
    printf("alarm %u\n", alarm(0));
}

static void date(void)
{
    printf("%lld\n", (long long)time(NULL));
}

/* Only for the clock lever. The values are invalid, so that the kernel would refuse them too, but
 * for another reason: a failure of this test must not set the host's clock. */
static void set_clock(void)
{
    const long invalid[2] = {-1, -1};
    struct timex tick = {.modes = ADJ_TICK, .tick = 0}, query = {0};
    CHECK(syscall(SYS_clock_settime, CLOCK_REALTIME, invalid) < 0 && errno == EPERM);
    CHECK(syscall(SYS_settimeofday, invalid, NULL) < 0 && errno == EPERM);
    CHECK(syscall(SYS_adjtimex, &tick) < 0 && errno == EPERM);
    CHECK(syscall(SYS_clock_adjtime, CLOCK_REALTIME, &tick) < 0 && errno == EPERM);
    CHECK(ioctl(open("/dev/null", O_RDONLY), RTC_SET_TIME, NULL) < 0 && errno == EPERM);
    CHECK(adjtimex(&query) < 0 || query.time.tv_sec == time(NULL));
}

static void stamp(void)
{
    printf("%lld\n", now(CLOCK_MONOTONIC));
    fflush(stdout);
    spin(1000000);
}

/* Prints times in the order in which they happen. */
static void lineage(void)
{
    stamp();
    if (fork() == 0) {
        stamp();
        execl(program, program, "stamp", "stamp", NULL);
    }
    CHECK(wait(NULL) > 0);
    stamp();
}

/* The child is busy for long, and tells its waiting parent the time. */
static void message(void)
{
    int ends[2];
    long long sent;
    CHECK(pipe(ends) == 0);
    if (fork() == 0) {
        spin(1000000);
        sent = now(CLOCK_MONOTONIC);
        _exit(write(ends[1], &sent, sizeof sent) < 0);
    }
    CHECK(read(ends[0], &sent, sizeof sent) > 0 && now(CLOCK_MONOTONIC) >= sent);
    CHECK(wait(NULL) > 0);
}

const Mode modes[] = {
    MODE(company),     MODE(condition),  MODE(timeouts),        MODE(bad_arguments),
    MODE(signal_self), MODE(timers),     MODE(unexpired_alarm), MODE(rate),
    MODE(date),        MODE(set_clock),  MODE(stamp),           MODE(lineage),
    MODE(message),     MODE(slow_calls), MODE(time_left),       {NULL, NULL},
};
