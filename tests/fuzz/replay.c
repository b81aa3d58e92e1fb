/* Runs a fuzz target on each file of its corpus, and reports in TAP. The program that is called
 * NAME replays $srcdir/tests/fuzz/corpus/NAME, or else the files on its command line. */
#include "target.h"

#include "base/file.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static bool replay(size_t number, const char *path)
{
    Error error;
    size_t size;
    char *const text = file_read(path, 1 << 30, &size, &error);
    if (!text) {
        printf("not ok %zu - %s\n", number, error.message);
        return false;
    }
    /* As in libFuzzer, no terminator hides a read past the end. */
    uint8_t *const data = memcpy(mem_alloc(size, 1), text, size);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
    free(text);
    printf("ok %zu - %s\n", number, path);
    return fflush(stdout) == 0;
}

static int replay_all(char **paths, size_t count)
{
    bool good = true;
    printf("1..%zu\n", count);
    for (size_t i = 0; i < count; i++)
        good &= replay(i + 1, paths[i]);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return replay_all(argv + 1, (size_t)argc - 1);
    const char *const root = getenv("srcdir");
    char *const pattern =
        mem_printf("%s/tests/fuzz/corpus/%s/*", root ? root : ".", basename(argv[0]));
    glob_t found = {0};
    int status = EXIT_FAILURE;
    if (glob(pattern, 0, NULL, &found) == 0)
        status = replay_all(found.gl_pathv, found.gl_pathc);
    else
        printf("Bail out! No file matches %s\n", pattern);
    globfree(&found);
    free(pattern);
    return status;
}
