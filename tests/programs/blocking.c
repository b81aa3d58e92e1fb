/* Threads and processes that wait for each other in every way. The checks hold with or without
 * Valgrind. */
#define _GNU_SOURCE
#include "modes.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 1 << 20 };

static int ends[2];
static pthread_mutex_t lock;
static char sent[LARGE], received[LARGE];

static void *call_later(void *function)
{
    usleep(2000);
    ((void (*)(void))function)();
    return NULL;
}

/* Runs the function in a new thread, once the caller has had time to block. */
static pthread_t later(void (*function)(void))
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, call_later, (void *)function) == 0);
    return thread;
}

static void join(pthread_t thread)
{
    CHECK(pthread_join(thread, NULL) == 0);
}

static void reap(void)
{
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

/* ---- What the scheduler does itself ---- */

static void send_large(void)
{
    const struct iovec parts[] = {{sent, 100000}, {sent + 100000, LARGE - 100000}};
    CHECK(writev(ends[1], parts, 2) == LARGE);
    CHECK(!(fcntl(ends[1], F_GETFL) & O_NONBLOCK));
}

static void large_transfers(void)
{
    for (int i = 0; i < LARGE; i += 61)
        sent[i] = (char)i;
    CHECK(pipe(ends) == 0);
    pthread_t sender = later(send_large);
    for (ssize_t done = 0, count; done < LARGE; done += count)
        CHECK((count = read(ends[0], received + done, LARGE - done)) > 0);
    join(sender);
    CHECK(memcmp(sent, received, LARGE) == 0);

    memset(received, 0, LARGE);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    sender = later(send_large);
    CHECK(recv(ends[0], received, LARGE, MSG_WAITALL) == LARGE);
    join(sender);
    CHECK(memcmp(sent, received, LARGE) == 0);
}

static void post_event(void)
{
    CHECK(eventfd_write(ends[0], 1) == 0);
}

static void poll_with(const sigset_t *mask)
{
    const int fd = ends[0] = eventfd(0, 0), epoll = epoll_create1(0);
    struct pollfd entry = {fd, POLLIN, 0};
    struct epoll_event event = {.events = EPOLLIN};
    eventfd_t count;
    fd_set set;
    FD_ZERO(&set);
    FD_SET(fd, &set);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event) == 0);
    for (int way = 0; way < 6; way++) {
        const pthread_t poster = later(post_event);
        CHECK(way != 1 || poll(&entry, 1, -1) == 1);
        CHECK(way != 2 || select(fd + 1, &set, NULL, NULL, NULL) == 1);
        CHECK(way != 3 || epoll_wait(epoll, &event, 1, 100000) == 1);
        CHECK(way != 4 || ppoll(&entry, 1, NULL, mask) == 1);
        CHECK(way != 5 || epoll_pwait(epoll, &event, 1, -1, mask) == 1);
        CHECK(eventfd_read(fd, &count) == 0 && count == 1);
        join(poster);
    }
}

static void polls(void)
{
    poll_with(NULL);
}

static pthread_barrier_t barrier;

static void meet(void)
{
    pthread_barrier_wait(&barrier);
}

static void crowd(void)
{
    enum { THREADS = 50 };
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        threads[i] = later(meet);
    for (int i = 0; i < THREADS; i++)
        join(threads[i]);
}

static void die_holding_lock(void)
{
    pthread_mutex_lock(&lock);
    meet();
    usleep(2000);
}

static void robust_mutex(void)
{
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&lock, &robust);
    pthread_barrier_init(&barrier, NULL, 2);
    const pthread_t owner = later(die_holding_lock);
    meet();
    CHECK(pthread_mutex_lock(&lock) == EOWNERDEAD);
    pthread_mutex_unlock(&lock);
    join(owner);
}

static void close_then_send(void)
{
    CHECK(close(ends[0]) == 0 && open(program, O_RDONLY) == ends[0]);
    usleep(2000);
    CHECK(write(ends[1], "hello", 5) == 5);
}

static void replace_then_send(void)
{
    CHECK(dup2(open(program, O_RDONLY), ends[0]) == ends[0]);
    usleep(2000);
    CHECK(write(ends[1], "hello", 5) == 5);
}

static void close_then_drain(void)
{
    CHECK(close(ends[1]) == 0);
    ssize_t done = 0;
    for (ssize_t count; (count = read(ends[0], received, LARGE)) > 0;)
        done += count;
    CHECK(done == LARGE);
}

static volatile int is_posted;
static int epoll;

static void close_then_post(void)
{
    CHECK(close(epoll) == 0 && close(ends[0]) == 0);
    usleep(2000);
    is_posted = 1;
    CHECK(write(ends[1], "", 1) == 1);
}

/* A call that is blocked keeps its file, and lets go of it on returning. */
static void closed_meanwhile(void)
{
    signal(SIGPIPE, SIG_IGN);
    void (*const ways[])(void) = {close_then_send, replace_then_send};
    for (int i = 0; i < 2; i++) {
        CHECK(pipe(ends) == 0);
        const pthread_t other = later(ways[i]);
        CHECK(read(ends[0], received, 100) == 5 && memcmp(received, "hello", 5) == 0);
        join(other);
        CHECK(write(ends[1], "", 1) < 0 && errno == EPIPE);
    }

    CHECK(pipe(ends) == 0);
    pthread_t other = later(close_then_drain);
    CHECK(write(ends[1], sent, LARGE) == LARGE);
    join(other);

    struct epoll_event event = {.events = EPOLLIN};
    CHECK(pipe(ends) == 0 && (epoll = epoll_create1(0)) >= 0);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, dup(ends[0]), &event) == 0);
    other = later(close_then_post);
    CHECK(epoll_wait(epoll, &event, 1, -1) == 1 && is_posted);
    join(other);

    is_posted = 0;
    CHECK(pipe(ends) == 0 && (epoll = dup(ends[1])) >= 0);
    struct pollfd entry = {ends[0], POLLIN, 0};
    other = later(close_then_post);
    CHECK(poll(&entry, 1, -1) == 1 && entry.revents == POLLNVAL && is_posted);
    join(other);
}

static void trickle(void)
{
    for (int i = 0; i < 9; i++) {
        CHECK(write(ends[1], "ab", 2) == 2);
        usleep(2000);
    }
    close(ends[1]);
}

static void low_water_mark(void)
{
    const struct iovec parts[] = {{received, 3}, {received + 3, 100}};
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(setsockopt(ends[0], SOL_SOCKET, SO_RCVLOWAT, &(int){8}, sizeof(int)) == 0);
    const pthread_t sender = later(trickle);
    CHECK(read(ends[0], received, 100) == 8);
    CHECK(readv(ends[0], parts, 2) == 8 && memcmp(received, "abababab", 8) == 0);
    CHECK(recv(ends[0], received, 100, 0) == 2);
    join(sender);
}

/* ---- What it leaves to the kernel ---- */

static void masked_polls(void)
{
    sigset_t none;
    sigemptyset(&none);
    poll_with(&none);
}

static void take_lock(void)
{
    CHECK(pthread_mutex_lock(&lock) == 0 && pthread_mutex_unlock(&lock) == 0);
}

static void inheriting_mutex(void)
{
    pthread_mutexattr_t inherit;
    pthread_mutexattr_init(&inherit);
    pthread_mutexattr_setprotocol(&inherit, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(&lock, &inherit);
    pthread_mutex_lock(&lock);
    const pthread_t other = later(take_lock);
    usleep(10000);
    pthread_mutex_unlock(&lock);
    join(other);
}

static void close_end(void)
{
    close(ends[1]);
}

static void file_lock(void)
{
    CHECK(flock(ends[1] = open("lock", O_CREAT | O_RDWR, 0600), LOCK_EX) == 0);
    const pthread_t unlocker = later(close_end);
    const int fd = open("lock", O_RDWR);
    CHECK(flock(fd, LOCK_EX) == 0);
    join(unlocker);
}

static void write_fifo(void)
{
    CHECK(write(open("fifo", O_WRONLY), sent, LARGE) == LARGE);
}

static void fifo(void)
{
    CHECK(mkfifo("fifo", 0600) == 0);
    const pthread_t writer = later(write_fifo);
    FILE *const file = fopen("fifo", "r");
    CHECK(fread(received, 1, LARGE, file) == LARGE && fclose(file) == 0 && unlink("fifo") == 0);
    join(writer);
}

static struct sockaddr_in address = {.sin_family = AF_INET};

static void call_server(void)
{
    ends[1] = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(ends[1], (struct sockaddr *)&address, sizeof address) == 0);
    send_large();
}

static void loopback(void)
{
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    socklen_t size = sizeof address;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    CHECK(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0);
    CHECK(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    const pthread_t client = later(call_server);
    CHECK(recv(accept(listener, NULL, NULL), received, LARGE, MSG_WAITALL) == LARGE);
    join(client);
}

/* ---- Signals, and threads that end ---- */

static void read_for_ever(void)
{
    int own[2];
    CHECK(pipe(own) == 0 && read(own[0], received, 1) == 2);
}

static void spin_for_ever(void)
{
    for (;;)
        pthread_testcancel();
}

static void cancel(void)
{
    const pthread_t threads[] = {later(read_for_ever), later(spin_for_ever)};
    usleep(4000);
    for (int i = 0; i < 2; i++) {
        void *result;
        CHECK(pthread_cancel(threads[i]) == 0 && pthread_join(threads[i], &result) == 0);
        CHECK(result == PTHREAD_CANCELED);
    }
}

/* glibc has every thread change its id, in a signal handler, and waits for them. */
static void set_ids(void)
{
    pthread_barrier_init(&barrier, NULL, 3);
    const pthread_t threads[] = {later(meet), later(meet)};
    usleep(4000);
    CHECK(setgid(getgid()) == 0);
    meet();
    join(threads[0]);
    join(threads[1]);
}

static void leave_threads(void)
{
    later(read_for_ever);
    later(spin_for_ever);
    usleep(4000);
}

static void greet(void)
{
    puts("hello");
}

static void execute(void)
{
    execl(program, program, "greet", NULL);
}

static void exec_in_thread(void)
{
    join(later(execute));
}

static void main_leaves_first(void)
{
    later(greet);
    pthread_exit(NULL);
}

static void abort_in_thread(void)
{
    join(later(abort));
}

static void deadlock(void)
{
    const pthread_t reader = later(read_for_ever);
    usleep(4000);
    close(creat("stuck", 0600));
    join(reader);
}

/* ---- Processes ---- */

static void client_and_server(void)
{
    int requests[2], replies[2], number;
    CHECK(pipe(requests) == 0 && pipe(replies) == 0);
    if (fork() == 0) {
        close(requests[1]);
        while (read(requests[0], &number, sizeof number) > 0)
            CHECK(write(replies[1], &(int){number * number}, sizeof number) > 0);
        _exit(0);
    }
    for (int i = 0; i < 20; i++) {
        CHECK(write(requests[1], &i, sizeof i) > 0);
        CHECK(read(replies[0], &number, sizeof number) > 0 && number == i * i);
    }
    close(requests[1]);
    reap();
}

static void two_children(void)
{
    for (int i = 0; i < 2; i++)
        if (fork() == 0)
            _exit(0);
    reap();
    reap();
}

static void shared_semaphore(void)
{
    sem_t *const both =
        mmap(NULL, sizeof *both, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(sem_init(both, 1, 0) == 0);
    if (fork() == 0) {
        polls();
        _exit(sem_post(both));
    }
    CHECK(sem_wait(both) == 0);
    reap();
}

/* ---- The stack ---- */

static int descend(int depth)
{
    volatile char room[4096];
    room[0] = 1;
    return depth ? descend(depth - 1) + room[0] : 0;
}

static void stack_bounds(void)
{
    pthread_attr_t attributes;
    void *base, *frames[16];
    size_t size;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    CHECK(pthread_attr_getstack(&attributes, &base, &size) == 0);
    CHECK((size_t)((char *)&size - (char *)base) < size && size > LARGE);
    CHECK(descend(250) == 250 && backtrace(frames, 16) >= 3);
}

const Mode modes[] = {
    MODE(large_transfers),
    MODE(polls),
    MODE(masked_polls),
    MODE(crowd),
    MODE(robust_mutex),
    MODE(closed_meanwhile),
    MODE(low_water_mark),
    MODE(inheriting_mutex),
    MODE(file_lock),
    MODE(fifo),
    MODE(loopback),
    MODE(cancel),
    MODE(set_ids),
    MODE(leave_threads),
    MODE(greet),
    MODE(exec_in_thread),
    MODE(main_leaves_first),
    MODE(abort_in_thread),
    MODE(deadlock),
    MODE(client_and_server),
    MODE(shared_semaphore),
    MODE(two_children),
    MODE(stack_bounds),
    {NULL, NULL},
};
