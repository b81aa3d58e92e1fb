/* What the plugin and the command agree on about the functions that a perf map names. */
#ifndef IRGRIND_PROTOCOL_SCRIPTS_H
#define IRGRIND_PROTOCOL_SCRIPTS_H

/* The objects of script functions, and of all other generated code that has a name. */
#define OBJECT_PYTHON "[python]"
#define OBJECT_JAVASCRIPT "[javascript]"
#define OBJECT_GENERATED "[generated]"

/* A JavaScript function without a name is called this, a colon, its line and a parenthesis. */
#define ANONYMOUS_PREFIX "(anonymous"

#endif
