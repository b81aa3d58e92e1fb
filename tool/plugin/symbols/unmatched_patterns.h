/* The warning for a pattern that matched no function, with suggestions of what was meant. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_UNMATCHED_PATTERNS_H
#define IRGRIND_PLUGIN_SYMBOLS_UNMATCHED_PATTERNS_H

/* Who has gone on in another program, which was not counted. */
typedef enum { UNTRACED_NONE, UNTRACED_CHILD, UNTRACED_SELF } UntracedExec;

/* Warns of each pattern that has not matched, with the nearest names among the functions seen. */
void unmatched_patterns_warn(UntracedExec exec);

#endif
