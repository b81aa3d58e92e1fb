/* Where this copy of irgrind, its plugin and Valgrind are. */
#ifndef IRGRIND_VALGRIND_INSTALL_H
#define IRGRIND_VALGRIND_INSTALL_H

#include "base/error.h"

#include <limits.h>

#define INSTALL_HOOKS "hooks" /* in the library's folder: the files of tool/hooks */

/* All paths are absolute. */
typedef struct {
    char self[PATH_MAX];     /* the running program */
    char library[PATH_MAX];  /* holds the plugin; the value for VALGRIND_LIB */
    char launcher[PATH_MAX]; /* Valgrind itself, behind any distribution's wrapper script */
} Install;

/* Looks beside the running program first, so that a build tree and a moved prefix both work. The
 * error names what is missing and how to get it. */
bool install_locate(Install *install, Error *error);

#endif
