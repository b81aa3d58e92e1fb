/* Finds the benchmarks that a project has, by reading its files. Nothing is run. */
#ifndef IRGRIND_SUITE_INIT_SURVEY_H
#define IRGRIND_SUITE_INIT_SURVEY_H

#include "base/strvec.h"

typedef struct {
    char *name; /* no other has it */
    const char *harness;
    StrVec command;
    const char *env; /* `NAME: VALUE`, or NULL */
    char *cwd;       /* or NULL */
    bool is_guess;   /* the build's files did not say where the program will be */
} Proposal;

typedef struct {
    VEC(Proposal) benchmarks;
    StrVec build; /* the lines of shell that make them */
} Survey;

/* Looks in `folder`, from which all paths start. What cannot be read is passed over. */
Survey survey_project(const char *folder);

/* Frees what `survey` holds. */
void survey_free(Survey *survey);

#endif
