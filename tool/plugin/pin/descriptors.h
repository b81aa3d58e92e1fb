/* What kind of file each of the program's descriptors refers to. */
#ifndef IRGRIND_PLUGIN_PIN_DESCRIPTORS_H
#define IRGRIND_PLUGIN_PIN_DESCRIPTORS_H

#include "pin/task.h"

/* From the most predictable to the least. */
typedef enum {
    DESCRIPTOR_UNKNOWN, /* not open */
    DESCRIPTOR_FILE,    /* a file or the like, which never keeps a reader waiting */
    DESCRIPTOR_RANDOM,  /* /dev/random or /dev/urandom */
    DESCRIPTOR_PRIVATE, /* a pipe, socket pair, eventfd or epoll that no other process can have */
    DESCRIPTOR_SHARED,  /* anything else that is local: a shared pipe, a terminal, a timerfd */
    DESCRIPTOR_NETWORK,
} DescriptorKind;

/* The kind of the descriptor in a system call's argument. */
DescriptorKind descriptor_kind(UWord argument);

/* Whether calls on it wait. */
Bool descriptor_blocks(UWord argument);

/* Whether one of the poll events, an error or a hang-up holds now. */
Bool descriptor_is_ready(UWord argument, Short events);

/* An integer option of a socket, or -1. */
Int descriptor_socket_option(UWord argument, Int option);

/* Whether the program has given any socket a timeout. */
Bool descriptors_have_timeouts(void);

/* Follows a successful call that made, copied, closed or sent descriptors. */
void descriptors_after_call(const Syscall *call, Word result);

/* Notes that another process may now have all of them. */
void descriptors_share_all(void);

#endif
