/* One end of a conversation over standard input and output, as in rustls's ci-bench. Counts only
 * its work on each message. Usage: peer server|client */
#include <string.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

enum { ROUNDS = 5, MESSAGE_SIZE = 512 };

static unsigned char message[MESSAGE_SIZE];

__attribute__((noinline)) static void scramble(void)
{
    for (int i = 0; i < MESSAGE_SIZE; i++)
        message[i] = (unsigned char)(message[i] + i);
}

/* A stray byte from the tool, or one that it swallowed, would show here. */
static int arrived_whole(int scrambles)
{
    if (read(STDIN_FILENO, message, sizeof message) != sizeof message)
        return 0;
    for (int i = 0; i < MESSAGE_SIZE; i++)
        if (message[i] != (unsigned char)(scrambles * i))
            return 0;
    return 1;
}

int main(int argc, char **argv)
{
    const int is_server = strcmp(argv[argc - 1], "server") == 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (is_server && !arrived_whole(2 * round + 1))
            return 1;
        CALLGRIND_TOGGLE_COLLECT;
        scramble();
        CALLGRIND_TOGGLE_COLLECT;
        if (write(STDOUT_FILENO, message, sizeof message) != sizeof message)
            return 1;
        if (!is_server && !arrived_whole(2 * round + 2))
            return 1;
    }
    return 0;
}
