/* Finds out whether irgrind works on this machine, and how well it sees into a program. */
#ifndef IRGRIND_CLI_DOCTOR_CHECKS_H
#define IRGRIND_CLI_DOCTOR_CHECKS_H

#include "base/vec.h"

typedef enum {
    HEALTH_FINE,
    HEALTH_LIMITED, /* counting works, but something is less useful than it could be */
    HEALTH_BROKEN,
} Health;

typedef struct {
    Health health;
    const char *subject;
    char *finding; /* may hold several lines, and any bytes */
    char *remedy;  /* NULL if there is nothing to do */
} Check;

typedef VEC(Check) Checks;

/* Runs `command`, which ends with NULL, under the plugin, with no input and its output discarded.
 * Leaves out the checks that an earlier failure makes pointless. Call doctor_checks_free. */
Checks doctor_checks_run(char *const *command);
void doctor_checks_free(Checks *checks);

#endif
