/* Access to the program's memory and registers. */
#ifndef IRGRIND_PLUGIN_UTIL_CLIENT_H
#define IRGRIND_PLUGIN_UTIL_CLIENT_H

#include "util/arch.h"

/* Whether the program may read the `size` bytes at `address`. */
Bool client_can_read(Addr address, SizeT size);

/* The program's string at `address`, or NULL if it does not end within readable memory. */
const HChar *client_string(Addr address);

/* The path of the file that is mapped at `address`, or NULL. */
const HChar *client_file_at(Addr address);

/* Whether that file is glibc's dynamic loader. */
Bool client_is_in_loader(Addr address);

/* Copies `size` bytes to the program's memory. False if the program may not write there. */
Bool copy_to_client(Addr to, const void *from, SizeT size);

/* Copies `size` bytes from the program's memory. False if the program may not read there. */
Bool copy_from_client(void *to, Addr from, SizeT size);

/* Get and set one of the thread's registers, which arch_abi names. */
UWord client_get_register(ThreadId tid, PtrdiffT offset);
void client_set_register(ThreadId tid, PtrdiffT offset, UWord value);

/* The call that the thread, stopped at a system call instruction, is about to make. */
Syscall client_get_syscall(ThreadId tid);

/* Loads the thread's registers for `call`. */
void client_set_syscall(ThreadId tid, const Syscall *call);

/* Moves the thread back onto (-1) or past (+1) its system call instruction. */
void client_step_syscall(ThreadId tid, Int direction);

#endif
