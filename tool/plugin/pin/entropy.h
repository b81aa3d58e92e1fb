/* The entropy lever: every random byte comes from one stream, which --seed picks. */
#ifndef IRGRIND_PLUGIN_PIN_ENTROPY_H
#define IRGRIND_PLUGIN_PIN_ENTROPY_H

#include "pin/pin_state.h"

/* Starts the stream, or carries on with the one from before exec. */
void entropy_start(const PinState *inherited);

/* Stores the stream's position. */
void entropy_save(PinState *state);

/* Numbers the child that is about to be forked. */
void entropy_before_fork(void);

/* Switches to a stream that depends only on the parent's and on the child's number. */
void entropy_in_forked_child(void);

/* Scrambles a word; the same word always gives the same result. */
ULong entropy_mix(ULong word);

/* Mixes each character into `hash`. */
ULong entropy_hash(ULong hash, const HChar *text);

/* The next 64 bits. */
ULong entropy_next(void);

/* Overwrites memory with the next bytes. */
void entropy_fill(void *buffer, SizeT size);

/* Replaces the `count` bytes that a successful call fetched, if they were random. */
void entropy_after_call(const Syscall *call, Word count);

#endif
