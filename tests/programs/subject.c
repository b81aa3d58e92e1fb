/* A benchmark that does what its arguments say, in order. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

/* Executes 2 * turns + 1 instructions. */
void spin(long turns);
__asm__(".text\n.globl spin\n.type spin, @function\nspin:\n"
#ifdef __aarch64__
        "subs x0, x0, 1\nb.ne spin\n"
#else
        "dec %rdi\njnz spin\n"
#endif
        "ret\n.size spin, . - spin\n");

extern char **environ; // NOLINT(readability-redundant-declaration): only _GNU_SOURCE declares it

static volatile sig_atomic_t rung;

static void ring(int number)
{
    rung = number;
}

static void await_timer(void)
{
    signal(SIGALRM, ring);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
    while (!rung)
        usleep(1000);
}

static void spin_at_random(void)
{
    unsigned short turns = 0;
    if (getrandom(&turns, sizeof turns, 0) > 0)
        spin(1 + turns);
}

static void spin_in_child(const char *self, const char *turns)
{
    if (fork() == 0)
        _exit(execl(self, self, "spin", turns, NULL));
    wait(NULL);
}

/* Leaves a process in another session, which locks the file and writes down its pid. Neither ends.
 */
static void hang(const char *path)
{
    if (fork() == 0) {
        setsid();
        FILE *const file = fopen(path, "w");
        flock(fileno(file), LOCK_EX);
        fprintf(file, "%d\n", getpid());
        fflush(file);
    }
    for (;;)
        pause();
}

static void describe(const char *self)
{
    char text[4096];
    printf("argv0 %s\ncwd %s\n", self, getcwd(text, sizeof text));
    for (char **variable = environ; *variable; variable++)
        printf("env %s\n", *variable);
    while (fgets(text, sizeof text, stdin))
        printf("stdin %s", text);
}

static void act(const char *self, const char *verb, const char *value)
{
    static char buffer[1 << 16];
    if (strcmp(verb, "spin") == 0) {
        spin(strtol(value, NULL, 10));
    } else if (strcmp(verb, "child") == 0) {
        spin_in_child(self, value);
    } else if (strcmp(verb, "dump") == 0) {
        CALLGRIND_DUMP_STATS_AT(value);
    } else if (strcmp(verb, "fill") == 0) {
        memset(buffer, 1, strtoul(value, NULL, 10));
    } else if (strcmp(verb, "hang") == 0) {
        hang(value);
    } else if (strcmp(verb, "fail") == 0) {
        fprintf(stderr, "%s\n", value);
        exit(3);
    } else if (strcmp(verb, "once") == 0 && access(value, F_OK) != 0) {
        fclose(fopen(value, "w"));
        spin(5000);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "toggle") == 0)
            CALLGRIND_TOGGLE_COLLECT;
        else if (strcmp(argv[i], "describe") == 0)
            describe(argv[0]);
        else if (strcmp(argv[i], "random") == 0)
            spin_at_random();
        else if (strcmp(argv[i], "timer") == 0)
            await_timer();
        else if (strcmp(argv[i], "crash") == 0)
            raise(SIGSEGV);
        else if (++i < argc)
            act(argv[0], argv[i - 1], argv[i]);
    }
    return 0;
}
