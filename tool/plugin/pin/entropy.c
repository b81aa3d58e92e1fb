#include "pin/entropy.h"

#include "options/options.h"
#include "pin/descriptors.h"
#include "pin/unpinned.h"

/* The generator is SplitMix64: a counter, scrambled. */
#define STEP 0x9e3779b97f4a7c15ULL

static ULong counter;
static ULong forks;

void entropy_start(const PinState *inherited)
{
    counter = inherited ? inherited->entropy : entropy_mix((ULong)options.seed);
    forks = inherited ? inherited->forks : 0;
}

void entropy_save(PinState *state)
{
    state->entropy = counter;
    state->forks = forks;
}

void entropy_before_fork(void)
{
    forks++;
}

void entropy_in_forked_child(void)
{
    counter = entropy_mix(entropy_mix(counter) + forks);
    forks = 0;
}

ULong entropy_mix(ULong word)
{
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
    return word ^ word >> 31;
}

ULong entropy_hash(ULong hash, const HChar *text)
{
    while (*text)
        hash = entropy_mix(hash + (UChar)*text++);
    return hash;
}

ULong entropy_next(void)
{
    return entropy_mix(counter += STEP);
}

void entropy_fill(void *buffer, SizeT size)
{
    for (SizeT done = 0; done < size; done += sizeof(ULong)) {
        const ULong word = entropy_next();
        VG_(memcpy)((UChar *)buffer + done, &word, MIN(sizeof word, size - done));
    }
}

static void fill_vector(const struct vki_iovec *part, SizeT size)
{
    for (; size > 0; part++) {
        const SizeT length = MIN(size, part->iov_len);
        entropy_fill(part->iov_base, length);
        size -= length;
    }
}

void entropy_after_call(const Syscall *call, Word count)
{
    switch (call->number) {
    case __NR_getrandom:
        entropy_fill((void *)call->args[0], count);
        break;
    case __NR_read:
    case __NR_pread64:
        if (descriptor_kind(call->args[0]) == DESCRIPTOR_RANDOM)
            entropy_fill((void *)call->args[1], count);
        break;
    case __NR_readv:
    case __NR_preadv:
    case __NR_preadv2:
        if (descriptor_kind(call->args[0]) == DESCRIPTOR_RANDOM)
            fill_vector((const struct vki_iovec *)call->args[1], count);
        break;
    case __NR_splice:
    case __NR_sendfile:
        if (descriptor_kind(call->args[call->number == __NR_sendfile]) == DESCRIPTOR_RANDOM)
            note_unpinned("the kernel copied random bytes from one descriptor to another");
        break;
    default:
        break;
    }
}
