/* For a forked process that lives on without an exec. */
#ifndef IRGRIND_OS_FORKED_H
#define IRGRIND_OS_FORKED_H

enum { KEPT_DESCRIPTOR = 3 };

/* Moves `descriptor` to KEPT_DESCRIPTOR, where an exec closes it, and closes all above that. */
void forked_keep_only(int descriptor);

/* Blocks all that can be. */
void forked_block_signals(void);

/* Ends as the child with that wait status did, but without a core dump. */
_Noreturn void forked_end_as(int status);

#endif
