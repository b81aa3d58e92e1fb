#include "simulate/batches.h"

#include "callstack/calls.h"
#include "callstack/charge.h"
#include "simulate/caches.h"
#include "simulate/predictors.h"

UWord batch_operands[MAX_BATCH];

static Bool models_are_used;

static const struct {
    Event itself, misses[2];
} events_of[] = {
    [ACCESS_FETCH] = {EVENT_KINDS, {EVENT_I1MR, EVENT_ILMR}},
    [ACCESS_READ] = {EVENT_DR, {EVENT_D1MR, EVENT_DLMR}},
    [ACCESS_WRITE] = {EVENT_DW, {EVENT_D1MW, EVENT_DLMW}},
    [ACCESS_BRANCH] = {EVENT_BC, {EVENT_BCM}},
    [ACCESS_INDIRECT] = {EVENT_BI, {EVENT_BIM}},
    [ACCESS_LOCK] = {EVENT_GE, {0}},
};

Event access_event(AccessKind kind)
{
    return events_of[kind].itself;
}

static inline UInt misses_of(const Access *access, UWord operand)
{
    if (LIKELY(access->kind <= ACCESS_WRITE)) {
        const Bool is_fetch = access->kind == ACCESS_FETCH;
        const Addr address = is_fetch ? access->instruction : operand;
        return cache_touch(&caches[is_fetch ? CACHE_I1 : CACHE_D1], address, access->size)
                   ? 1 + cache_touch(&caches[CACHE_LL], address, access->size)
                   : 0;
    }
    if (access->kind == ACCESS_BRANCH)
        return predictor_misses_branch(access->instruction, operand != 0);
    return access->kind == ACCESS_INDIRECT && predictor_misses_target(access->instruction, operand);
}

NEVER_INLINE void charge_access(const Batch *batch, Access *access, UInt misses)
{
    Thread *const thread = calls_thread();
    Function *const function = batch->function;
    const Addr offset = access->instruction - function->object->bias;
    if (batch->is_charged && access->kind != ACCESS_FETCH)
        charge_event(thread,
                     charge_find_event(thread, function, offset, access_event(access->kind)), 1);
    for (UInt level = 0; level < misses; level++) {
        if (batch->is_charged || !access->misses[level])
            access->misses[level] =
                charge_find_event(thread, function, offset, events_of[access->kind].misses[level]);
        charge_event(thread, access->misses[level], 1);
    }
}

void batch_simulate(Batch *batch, UWord fetches_differ, UWord others_differ)
{
    if (!options.simulate_outside && !calls_thread()->collected_mask)
        return;
    models_are_used = True;
    ULong left = (batch->fetches & -(ULong)(fetches_differ != 0)) |
                 (batch->others & -(ULong)(others_differ != 0));
    for (; left; left &= left - 1) {
        const UInt i = __builtin_ctzll(left);
        const UInt misses = misses_of(&batch->accesses[i], batch_operands[i]);
        if (UNLIKELY(misses || batch->is_charged))
            charge_access(batch, &batch->accesses[i], misses);
    }
}

void batches_clear_models(void)
{
    if (!models_are_used)
        return;
    models_are_used = False;
    caches_clear();
    predictors_clear();
}
