/* How a framework's hook marks cases for the plugin. No user's program makes these requests.
 *
 * A label is a JSON object in ASCII, which bench/harness/hooks.c reads. It has the name of a
 * `case`, its `iterations` and `warm_ups`, and an `id` that makes it unique; or a `case` and its
 * `error`, or a `case` that is `skipped`. */
#ifndef IRGRIND_PROTOCOL_CASES_H
#define IRGRIND_PROTOCOL_CASES_H

enum {
    /* Takes a label, turns instrumentation on, and zeroes the costs of all threads. Until the case
     * ends, new programs are instrumented too, and other processes give that label to what they
     * write at an exec or their exit. */
    REQUEST_CASE_BEGIN = 0x49520100,
    /* Writes the costs of all threads under that label. */
    REQUEST_CASE_END,
};

/* With its NUL. A longer one is cut short. */
enum { MAX_CASE_LABEL = 3072 };

#endif
