/* The main function of a program whose arguments name the functions to run. */
#ifndef MODES_H
#define MODES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
#define MODE(function)      \
    {                       \
#function, function \
    }

typedef struct {
    const char *name;
    void (*run)(void);
} Mode;

/* The program defines these, and ends them with a null name. */
extern const Mode modes[];

static const char *program;

_Noreturn static void give_up(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

int main(int argc, char **argv)
{
    program = argv[0];
    for (int i = 1; i < argc; i++) {
        const Mode *mode = modes;
        while (mode->name && strcmp(mode->name, argv[i]) != 0)
            mode++;
        CHECK(mode->name);
        mode->run();
    }
    return 0;
}

#endif
