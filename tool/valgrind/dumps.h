/* The files that the plugin leaves for one run of one command. */
#ifndef IRGRIND_VALGRIND_DUMPS_H
#define IRGRIND_VALGRIND_DUMPS_H

#include "base/error.h"
#include "base/strvec.h"
#include "profile/profile.h"

/* All dumps that the program gave one label. */
typedef struct {
    StrVec paths;
} Label;

typedef struct {
    Profile *whole; /* every process and dump, merged */
    Interner names; /* of the labels, valid UTF-8, in the order of `labels` */
    VEC(Label) labels;
    CostTable label_costs; /* a row for each, with the events of `whole` */
} Dumps;

/* Reads every file in `folder`, keeping what the Keep flags say. The error lacks a subject, which
 * is the command. Call dumps_free either way. */
bool dumps_read(Dumps *dumps, const char *folder, unsigned keep, Error *error);

/* A new profile of just the label's dumps, or NULL. */
Profile *dumps_read_label(const Label *label, Error *error);

/* Frees what `dumps` holds. */
void dumps_free(Dumps *dumps);

#endif
