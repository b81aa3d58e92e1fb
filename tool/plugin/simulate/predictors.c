#include "simulate/predictors.h"

#include "util/arch.h"

enum { HISTORIES = 128, BRANCHES = 128, TARGETS = 512 };

static struct {
    UInt history; /* the last branches' ways, the newest lowest */
    /* From 0, surely not taken, to 3, surely taken. */
    UChar confidence[HISTORIES][BRANCHES];
    Addr last_targets[TARGETS];
} state;

Bool predictor_misses_branch(Addr address, Bool is_taken)
{
    static const UChar after[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    UChar *const confidence =
        &state.confidence[state.history][address / ARCH_INSTRUCTION_ALIGNMENT % BRANCHES];
    const Bool expected_taken = *confidence >= 2;
    *confidence = after[is_taken][*confidence];
    state.history = (2 * state.history + is_taken) % HISTORIES;
    return expected_taken != is_taken;
}

Bool predictor_misses_target(Addr address, Addr target)
{
    Addr *const last = &state.last_targets[address / ARCH_INSTRUCTION_ALIGNMENT % TARGETS];
    const Bool differs = *last != target;
    *last = target;
    return differs;
}

void predictors_clear(void)
{
    VG_(memset)(&state, 0, sizeof state);
}
