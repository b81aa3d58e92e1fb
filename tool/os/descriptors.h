/* For a forked process that lives on without an exec. */
#ifndef IRGRIND_OS_DESCRIPTORS_H
#define IRGRIND_OS_DESCRIPTORS_H

enum { KEPT_DESCRIPTOR = 3 };

/* Moves `descriptor` to KEPT_DESCRIPTOR, where an exec closes it, and closes all above that. */
void descriptors_keep_only(int descriptor);

#endif
