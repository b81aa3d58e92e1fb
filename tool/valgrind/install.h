/* Where this copy of irgrind, its plugin and Valgrind are. */
#ifndef IRGRIND_VALGRIND_INSTALL_H
#define IRGRIND_VALGRIND_INSTALL_H

#include "base/error.h"

#include <limits.h>

/* In the library's folder: the plugin, whose name needs config.h, and the files of tool/hooks. */
#define INSTALL_PLUGIN "irgrind-" VALGRIND_PLATFORM
#define INSTALL_HOOKS "hooks"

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
