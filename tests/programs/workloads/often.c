/* Does `toggle`, `dump` or `label` N times, after running much code once. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/callgrind.h>

__asm__(".text\n.type sprawl,@function\nsprawl: .rept 50000\njmp 1f\n1: nop\n.endr\nret\n"
        ".size sprawl,.-sprawl");
void sprawl(void);

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    sprawl();
    const int dumps = strcmp(argv[1], "dump") == 0;
    const int labels = strcmp(argv[1], "label") == 0;
    for (long i = atol(argv[2]); i > 0; i--) {
        if (dumps) {
            CALLGRIND_DUMP_STATS;
        } else if (labels) {
            char label[32];
            snprintf(label, sizeof label, "%ld", i);
            CALLGRIND_DUMP_STATS_AT(label);
        } else {
            CALLGRIND_TOGGLE_COLLECT;
        }
    }
    return 0;
}
