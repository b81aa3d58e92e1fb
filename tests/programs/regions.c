/* Client requests, and functions for patterns to match. Valid C89, as users of irgrind.h may be. */
#include "spin.h"

#include <irgrind.h>
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/callgrind.h>

SPINNER(outside);
SPINNER(first);
SPINNER(second);

static void bench_inner(void)
{
    second(30000);
}

static void bench_outer(void)
{
    first(10);
    bench_inner();
}

static void nested(void)
{
    outside(100);
    bench_outer();
    outside(100);
    bench_outer();
}

static void toggles(void)
{
    int i;
    for (i = 0; i < 10; i++) {
        outside(100);
        CALLGRIND_TOGGLE_COLLECT;
        first(10);
        CALLGRIND_TOGGLE_COLLECT;
    }
}

static void dumps(void)
{
    outside(100);
    CALLGRIND_ZERO_STATS;
    first(10);
    CALLGRIND_DUMP_STATS;
    second(20);
    CALLGRIND_DUMP_STATS_AT("a label");
    outside(5);
}

static void reads_its_dump(void)
{
    char line[4096];
    FILE *file;
    IRGRIND_DUMP("now");
    file = fopen("out.1", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "totals: ", 8) == 0)
            exit(0);
    exit(1);
}

static void instruments(void)
{
    outside(100);
    CALLGRIND_START_INSTRUMENTATION;
    first(10);
    CALLGRIND_DUMP_STATS;
    CALLGRIND_STOP_INSTRUMENTATION;
    outside(100);
    CALLGRIND_START_INSTRUMENTATION;
    second(20);
    CALLGRIND_STOP_INSTRUMENTATION;
    outside(100);
}

static void like_cachegrind(void)
{
    outside(100);
    VALGRIND_DO_CLIENT_REQUEST_STMT(0x43470000, 0, 0, 0, 0, 0);
    first(10);
    VALGRIND_DO_CLIENT_REQUEST_STMT(0x43470001, 0, 0, 0, 0, 0);
    outside(100);
}

static void empty(void)
{
    IRGRIND_START;
    IRGRIND_STOP;
}

static void repeats(void)
{
    int n = 10;
    IRGRIND_STOP;
    outside(100);
    IRGRIND_START;
    IRGRIND_START;
    second(20);
    IRGRIND_ZERO;
    IRGRIND_OPAQUE(n);
    first(n);
    IRGRIND_DO_NOT_OPTIMIZE(n + 1);
    IRGRIND_STOP;
    IRGRIND_STOP;
    outside(100);
}

static void scopes(void)
{
    int i;
    IRGRIND_SCOPE_BEGIN("outer");
    for (i = 0; i < 3; i++) {
        IRGRIND_SCOPE_BEGIN("inner");
        first(10);
        IRGRIND_SCOPE_END;
        IRGRIND_SCOPE_BEGIN("longer\nby 200");
        first(110);
        IRGRIND_SCOPE_END;
    }
    IRGRIND_SCOPE_END;
}

static void unbalanced(void)
{
    IRGRIND_SCOPE_END;
    IRGRIND_SCOPE_BEGIN("left open");
    first(10);
    IRGRIND_SCOPE_BEGIN(NULL);
}

static void waits(void)
{
    first(10);
    puts("ready");
    fflush(stdout);
    getchar();
    second(20);
}

int main(int argc, char **argv)
{
    SCENARIO(nested)
    SCENARIO(toggles)
    SCENARIO(dumps)
    SCENARIO(reads_its_dump)
    SCENARIO(instruments)
    SCENARIO(like_cachegrind)
    SCENARIO(empty)
    SCENARIO(repeats)
    SCENARIO(scopes)
    SCENARIO(unbalanced)
    SCENARIO(waits)
    return 2;
}
