/* What kind of file each of the program's descriptors refers to. */
#ifndef IRGRIND_PLUGIN_PIN_DESCRIPTORS_H
#define IRGRIND_PLUGIN_PIN_DESCRIPTORS_H

#include "pin/task.h"

/* From the most predictable to the least. */
typedef enum {
    DESCRIPTOR_UNKNOWN, /* not open */
    DESCRIPTOR_NULL,    /* /dev/null, /dev/zero and the like */
    DESCRIPTOR_FILE,    /* a file or a folder, which never keeps a reader waiting */
    DESCRIPTOR_KERNEL,  /* one that the kernel makes up, as in /proc, or our stand-in for it */
    DESCRIPTOR_RANDOM,  /* /dev/random or /dev/urandom */
    DESCRIPTOR_PRIVATE, /* a pipe, socket pair, eventfd or epoll that no other process can have */
    DESCRIPTOR_SHARED,  /* anything else that is local: a shared pipe, a terminal, a timerfd */
    DESCRIPTOR_NETWORK,
} DescriptorKind;

/* The kind of the descriptor in a system call's argument. */
DescriptorKind descriptor_kind(UWord argument);

/* How the name of a stand-in's memfd begins. */
#define STAND_IN_NAME "irgrind-file:"

/* The name of the memfd that takes the place of a perf map. */
#define PERF_MAP_NAME "irgrind-perf-map"

/* What /proc calls its file, or "", in a buffer that the next call reuses. */
const HChar *descriptor_path(UWord argument);

/* Opens its file afresh. Returns the new descriptor, or minus the errno. */
Int descriptor_reopen(UWord argument, Int flags);

/* Makes a copy with a number that the program is unlikely to reach. Returns it, or -1. */
Int descriptor_copy_out_of_sight(UWord argument);

/* Closes such a copy. */
void descriptor_close_copy(Int copy);

/* Forgets its kind, because it now refers to another file. */
void descriptor_forget(UWord argument);

/* Makes the program's descriptor `fd` refer to the file of `with`, and keeps its flags. */
void descriptor_replace(Int fd, Int with);

/* Whether calls on it wait. */
Bool descriptor_blocks(UWord argument);

/* Whether one of the poll events, an error or a hang-up holds now. */
Bool descriptor_is_ready(UWord argument, Short events);

/* An integer option of a socket, or -1. */
Int descriptor_socket_option(UWord argument, Int option);

/* Whether the program has given any socket a timeout. */
Bool descriptors_have_timeouts(void);

/* The bytes for which a read of a socket waits: its SO_RCVLOWAT, or 1. */
SizeT descriptor_low_water_mark(UWord argument);

/* Follows a successful call that made, copied, closed or sent descriptors. */
void descriptors_after_call(const Syscall *call, Word result);

/* Follows any call: notes a program that has tried every descriptor up to its limit. */
void descriptors_note_scan(const Syscall *call, Word result);

/* Notes that another process may now have all of them. */
void descriptors_share_all(void);

#endif
