/* The warning for a pattern that matched no function, with suggestions of what was meant. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_UNMATCHED_PATTERNS_H
#define IRGRIND_PLUGIN_SYMBOLS_UNMATCHED_PATTERNS_H

/* Warns of each pattern that has not matched, with the nearest names among the functions seen. */
void unmatched_patterns_warn(void);

#endif
