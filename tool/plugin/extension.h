/* Writes the `#:` lines of a part, which docs/profile-format.md describes. */
#ifndef IRGRIND_PLUGIN_EXTENSION_H
#define IRGRIND_PLUGIN_EXTENSION_H

#include "ledger.h"

/* Writes to the open output. `statement` is what `ledger` held; its threads must be settled. */
void extension_write(const Ledger *ledger, const Statement *statement, Bool is_last_part);

#endif
