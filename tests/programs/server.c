/* Waits to be watched. For each line of input it does the same work, and answers with a line. */
#include <unistd.h>

__attribute__((noinline)) static void work(void)
{
    for (volatile int i = 0; i < 1000; i++)
        continue;
}

__attribute__((noinline)) static int await_line(void)
{
    char newline;
    return write(STDOUT_FILENO, "\n", 1) == 1 && read(STDIN_FILENO, &newline, 1) == 1;
}

int main(void)
{
    while (await_line())
        work();
    return 0;
}
