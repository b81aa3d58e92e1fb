/* Writes the functions of a part in the callgrind format. */
#ifndef IRGRIND_PLUGIN_BODY_H
#define IRGRIND_PLUGIN_BODY_H

#include "ledger.h"

/* Writes to the open output. */
void body_write(const Statement *statement);

#endif
