/* The version of the counting rules, which a fingerprint holds in place of the release. */
#ifndef IRGRIND_PROTOCOL_COUNTING_H
#define IRGRIND_PROTOCOL_COUNTING_H

/* Raise it in any release that can give an unchanged program another count: by what a lever shows
 * it, how it is started, where a harness cuts a case, or what is charged for what. Stored baselines
 * are then refused. */
#define COUNTING_VERSION "1"

#endif
