/* The names of profiles, which are callgrind's: BASE.1, BASE.2 and so on, and BASE for the last
 * part. Every function returns a new string; release it with VG_(free). */
#ifndef IRGRIND_PLUGIN_OUTPUT_FILE_NAMES_H
#define IRGRIND_PLUGIN_OUTPUT_FILE_NAMES_H

#include "util/common.h"

/* The base that --callgrind-out-file gives this process. */
HChar *file_name_base(void);

/* A base for a forked child, which no other process has written to. */
HChar *file_name_base_for_child(void);

/* `part` is 0 for the last, and `thread` is 0 without --separate-threads. */
HChar *file_name_of_part(const HChar *base, UInt part, UInt thread);

/* --callgrind-out-file for a program that may start in another folder, and mean the same files. */
HChar *file_name_option_for_exec(void);

#endif
