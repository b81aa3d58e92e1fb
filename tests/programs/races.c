/* Programs whose counts the levers cannot pin, and near misses that they can. */
#define _GNU_SOURCE
#include "modes.h"

#include <fcntl.h>
#include <irgrind.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];
static char text[4096];

static pid_t start(void (*function)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        usleep(5000);
        function();
        _exit(0);
    }
    return child;
}

static void reap(pid_t child)
{
    CHECK(waitpid(child, NULL, 0) == child);
}

static void do_nothing(void)
{
}

static void make_file(void)
{
    CHECK(close(creat("ready", 0600)) == 0);
}

static void await_file(void)
{
    while (access("ready", F_OK) != 0)
        usleep(500);
}

static void send_byte(void)
{
    CHECK(write(ends[1], "x", 1) == 1);
}

static void print_line(void)
{
    CHECK(write(STDOUT_FILENO, "line\n", 5) == 5);
}

/* ---- Races ---- */

static void poll_childs_file(void)
{
    const pid_t child = start(make_file);
    await_file();
    reap(child);
}

static void poll_parents_file(void)
{
    const pid_t child = start(await_file);
    make_file();
    reap(child);
}

static void poll_siblings_file(void)
{
    const pid_t first = start(await_file), second = start(make_file);
    reap(first);
    reap(second);
}

static void poll_strangers_file(void)
{
    CHECK(access("ready", F_OK) != 0);
    print_line();
    await_file();
}

static void try_lock(void)
{
    CHECK(flock(open(program, O_RDONLY), LOCK_EX | LOCK_NB) != 0);
}

static void poll_fionread(void)
{
    CHECK(pipe(ends) == 0);
    const pid_t child = start(send_byte);
    for (int size = 0; size == 0; usleep(500))
        CHECK(ioctl(ends[0], FIONREAD, &size) == 0);
    reap(child);
}

static void splice_from_child(void)
{
    const int nowhere = open("/dev/null", O_WRONLY);
    CHECK(pipe(ends) == 0);
    const pid_t child = start(send_byte);
    CHECK(splice(ends[0], NULL, nowhere, NULL, sizeof text, 0) == 1);
    reap(child);
}

static void probe_child(void)
{
    const pid_t child = start(do_nothing);
    CHECK(kill(child, 0) == 0);
    reap(child);
}

static volatile int *flag;

static void raise_flag(void)
{
    *flag = 1;
}

static void poll_shared_memory(void)
{
    flag = mmap(NULL, sizeof *flag, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = start(raise_flag);
    while (!*flag)
        usleep(500);
    reap(child);
}

static void read_task_stat(void)
{
    sprintf(text, "task/%d/stat", gettid());
    CHECK(read(openat(open("/proc/self", O_PATH), text, O_RDONLY), text, sizeof text) > 0);
}

static void read_cpu_timer(void)
{
    struct itimerval timer = {.it_value = {100, 0}};
    CHECK(setitimer(ITIMER_PROF, &timer, NULL) == 0 && getitimer(ITIMER_PROF, &timer) == 0);
}

static void close_all(void)
{
    for (long fd = 3, limit = sysconf(_SC_OPEN_MAX); fd < limit; fd++)
        close((int)fd);
}

static void unlisted_call(void)
{
    inotify_init1(0);
}

static void missing_calls(void)
{
    puts(syscall(SYS_pidfd_open, getpid(), 0) < 0 ? "missing" : "there");
    CHECK(syscall(999) < 0);
}

/* ---- No races ---- */

static void childs_file_after_wait(void)
{
    reap(start(make_file));
    await_file();
    CHECK(unlink("ready") == 0 && access("ready", F_OK) != 0);
}

static void print_together(void)
{
    const pid_t child = start(print_line);
    print_line();
    CHECK(access(program, F_OK) == 0);
    reap(child);
}

static void own_pipe_and_lock(void)
{
    int size;
    CHECK(pipe(ends) == 0);
    send_byte();
    CHECK(ioctl(ends[0], FIONREAD, &size) == 0 && size == 1);
    CHECK(splice(ends[0], NULL, open("/dev/null", O_WRONLY), NULL, 1, 0) == 1);
    CHECK(flock(open(program, O_RDONLY), LOCK_EX | LOCK_NB) == 0);
    CHECK(open("/proc/stat", O_RDONLY) >= 0);
}

/* ---- Regions ---- */

static void start_counting(void)
{
    IRGRIND_START;
}

static void stop_counting(void)
{
    IRGRIND_STOP;
}

static void zero(void)
{
    IRGRIND_ZERO;
}

const Mode modes[] = {
    MODE(poll_childs_file),
    MODE(poll_parents_file),
    MODE(poll_siblings_file),
    MODE(poll_strangers_file),
    MODE(try_lock),
    MODE(poll_fionread),
    MODE(splice_from_child),
    MODE(probe_child),
    MODE(poll_shared_memory),
    MODE(read_task_stat),
    MODE(read_cpu_timer),
    MODE(close_all),
    MODE(unlisted_call),
    MODE(missing_calls),
    MODE(childs_file_after_wait),
    MODE(print_together),
    MODE(own_pipe_and_lock),
    MODE(start_counting),
    MODE(stop_counting),
    MODE(zero),
    {NULL, NULL},
};
