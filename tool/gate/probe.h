/* Finds the fingerprint by counting a program that does nothing. */
#ifndef IRGRIND_GATE_PROBE_H
#define IRGRIND_GATE_PROBE_H

#include "gate/session.h"

/* A failure means that no benchmark could run either, and leaves nothing to free. */
bool probe_fingerprint(const Session *session, Fingerprint *fingerprint, Error *error);

#endif
