#include "engine/vex/accesses.h"

#include "callstack/transfers.h"
#include "engine/vex/ir.h"
#include "options/patterns.h"
#include "simulate/caches.h"

Bool accesses_are_needed(void)
{
    return options.instrumenting &&
           (options.cache_sim || options.branch_sim || options.collect_bus);
}

/* ---- Emitting a batch ---- */

static IRExpr *shifted(IRSB *out, IRExpr *value, Int left)
{
    return left == 0 ? value
                     : ir_binary(out, left > 0 ? Iop_Shl64 : Iop_Shr64, value,
                                 IRExpr_Const(IRConst_U8((UChar)(left > 0 ? left : -left))));
}

/* Gathers in `*differences` the bits in which a set's newest line is not the one wanted. */
static void compare_newest(IRSB *out, IRExpr **differences, IRExpr *set, IRExpr *wanted)
{
    IRExpr *const difference = ir_binary(out, Iop_Xor64, ir_load(out, set), wanted);
    *differences = *differences ? ir_binary(out, Iop_Or64, *differences, difference) : difference;
}

static void check_fetch(IRSB *out, IRExpr **differences, const Access *fetch, UWord *checked)
{
    const Cache *const cache = &caches[CACHE_I1];
    const UWord last = (fetch->instruction + fetch->size - 1) >> cache->line_bits;
    for (UWord line = fetch->instruction >> cache->line_bits; line <= last; *checked = line++)
        if (line != *checked)
            compare_newest(out, differences, ir_pointer(cache_set_of(cache, line)), ir_word(line));
}

/* The set is the first byte's and the line the last's, so an access across two lines differs. */
static void check_data(IRSB *out, IRExpr **differences, IRExpr *address, UInt size)
{
    enum { WORD_BITS = 3 };
    const Cache *const cache = &caches[CACHE_D1];
    IRExpr *const index =
        ir_binary(out, Iop_And64, address, ir_word(cache->set_mask << cache->line_bits));
    IRExpr *const offset =
        shifted(out, index, (Int)(cache->set_bits + WORD_BITS - cache->line_bits));
    IRExpr *const last = size > 1 ? ir_add(out, address, ir_word(size - 1)) : address;
    compare_newest(out, differences, ir_add(out, offset, ir_pointer(cache->lines)),
                   shifted(out, last, -(Int)cache->line_bits));
}

static Bool always_needs_helper(const Batch *batch)
{
    for (UInt i = 0; i < batch->count; i++)
        if (batch->accesses[i].kind == ACCESS_BRANCH || batch->accesses[i].kind == ACCESS_INDIRECT)
            return True;
    return batch->is_charged || (options.cache_sim && caches[CACHE_D1].set_mask == 0);
}

/* Calls the helper if any access is to a line that is not the newest of its set. */
static void simulate_if_needed(const AccessWalk *walk, Batch *batch)
{
    IRSB *const out = walk->emitter->out;
    IRExpr *fetches = NULL, *others = NULL;
    UWord checked = 0;
    for (UInt i = 0; i < walk->count; i++) {
        const Access *const access = &walk->accesses[i];
        if (access->kind == ACCESS_FETCH)
            check_fetch(out, &fetches, access, &checked);
        else if (access->kind != ACCESS_LOCK)
            check_data(out, &others, walk->operands[i], access->size);
    }
    if (!fetches && !others)
        return;
    IRExpr *const any = !fetches  ? others
                        : !others ? fetches
                                  : ir_binary(out, Iop_Or64, fetches, others);
    emit_helper_call(walk->emitter, "simulate", batch_simulate,
                     mkIRExprVec_3(ir_pointer(batch), fetches ? fetches : ir_word(0),
                                   others ? others : ir_word(0)),
                     ir_let(out, Ity_I1, IRExpr_Binop(Iop_CmpNE64, any, ir_word(0))));
}

/* Adds to each access's counter, and to the stack's totals. */
static void count_accesses(const AccessWalk *walk)
{
    IRSB *const out = walk->emitter->out;
    UInt totals[EVENT_KINDS] = {0};
    for (const Access *access = walk->accesses; access < walk->accesses + walk->count; access++) {
        if (access->kind == ACCESS_FETCH)
            continue;
        const Event event = access_event(access->kind);
        const Addr offset = access->instruction - walk->function->object->bias;
        emit_increment(walk->emitter, run_of_position(RUN_EVENT, walk->function, offset, event));
        totals[extra_events.column[event]]++;
    }
    IRExpr *vector = NULL;
    for (UInt column = 0; options.follow_calls && column < extra_events.count; column++) {
        if (totals[column] == 0)
            continue;
        vector = vector ? vector : ir_load(out, ir_pointer(transfer_helpers()->events));
        IRExpr *const total = ir_load(out, ir_add(out, vector, ir_word(column * sizeof(ULong))));
        IRExpr *const sum = ir_add(out, total, ir_word(totals[column]));
        ir_store(out, ir_add(out, vector, ir_word(column * sizeof(ULong))), sum);
    }
}

/* `guard` says whether the accesses happen, and is NULL if they always do. */
static void emit_batch(AccessWalk *walk, IRExpr *guard)
{
    Batch *const batch = allocate_permanent(sizeof *batch + walk->count * sizeof *batch->accesses);
    batch->function = walk->function;
    batch->is_charged = guard || options.split_context || function_is_skipped(walk->function);
    batch->count = walk->count;
    VG_(memcpy)(batch->accesses, walk->accesses, walk->count * sizeof *batch->accesses);

    for (UInt i = 0; i < walk->count; i++) {
        *(walk->accesses[i].kind == ACCESS_FETCH ? &batch->fetches : &batch->others) |= 1ULL << i;
        if (walk->operands[i])
            ir_set(walk->emitter->out, &batch_operands[i], walk->operands[i]);
    }
    if (!batch->is_charged)
        count_accesses(walk);
    if (always_needs_helper(batch))
        emit_helper_call(walk->emitter, "simulate", batch_simulate,
                         mkIRExprVec_3(ir_pointer(batch), ir_word(1), ir_word(1)), guard);
    else
        simulate_if_needed(walk, batch);
    walk->count = 0;
}

void accesses_flush(AccessWalk *walk)
{
    if (walk->count > 0)
        emit_batch(walk, NULL);
}

/* ---- Finding accesses ---- */

static void add(AccessWalk *walk, AccessKind kind, IRExpr *operand, UInt size)
{
    if (!walk->function)
        return;
    if (walk->count == MAX_BATCH)
        accesses_flush(walk);
    walk->accesses[walk->count] =
        (Access){.instruction = walk->instruction, .kind = kind, .size = (UChar)size};
    walk->operands[walk->count++] = operand;
}

/* No access may touch more than two lines, so one as large as XSAVE's is cut short. */
static UInt clamped(UInt size)
{
    for (CacheLevel level = 0; level < CACHE_LEVELS; level++)
        size = MIN(size, caches[level].geometry.line);
    return MIN(size, 128);
}

/* To read and then write one place is one access: callgrind's write, or cachegrind's read. */
static void add_data(AccessWalk *walk, AccessKind kind, IRExpr *address, Int size)
{
    if (!options.cache_sim)
        return;
    Access *const last = walk->count > 0 ? &walk->accesses[walk->count - 1] : NULL;
    if (kind == ACCESS_WRITE && last && last->kind == ACCESS_READ &&
        last->instruction == walk->instruction && last->size == clamped(size) &&
        eqIRAtom(walk->operands[walk->count - 1], address))
        last->kind = options.as_cachegrind ? ACCESS_READ : ACCESS_WRITE;
    else
        add(walk, kind, address, clamped(size));
}

static void add_guarded(AccessWalk *walk, AccessKind kind, IRExpr *address, IRType type,
                        IRExpr *guard)
{
    accesses_flush(walk);
    add_data(walk, kind, address, sizeofIRType(type));
    if (walk->count > 0)
        emit_batch(walk, guard);
}

static void add_lock(AccessWalk *walk)
{
    if (options.collect_bus)
        add(walk, ACCESS_LOCK, NULL, 0);
}

static Int size_of(const AccessWalk *walk, const IRExpr *value)
{
    return sizeofIRType(typeOfIRExpr(walk->emitter->out->tyenv, value));
}

static void add_exit(AccessWalk *walk, const IRStmt *exit)
{
    const IRJumpKind kind = exit->Ist.Exit.jk;
    if (!options.branch_sim || (kind != Ijk_Boring && kind != Ijk_Call && kind != Ijk_Ret))
        return;
    IRSB *const out = walk->emitter->out;
    IRExpr *const leaves = ir_let(out, Ity_I64, IRExpr_Unop(Iop_1Uto64, exit->Ist.Exit.guard));
    const Bool is_inverted = exit->Ist.Exit.dst->Ico.U64 == walk->next;
    add(walk, ACCESS_BRANCH, is_inverted ? ir_binary(out, Iop_Xor64, leaves, ir_word(1)) : leaves,
        0);
}

static void add_helper(AccessWalk *walk, const IRDirty *call)
{
    if (call->mFx == Ifx_Read || call->mFx == Ifx_Modify)
        add_data(walk, ACCESS_READ, call->mAddr, call->mSize);
    if (call->mFx == Ifx_Write || call->mFx == Ifx_Modify)
        add_data(walk, ACCESS_WRITE, call->mAddr, call->mSize);
}

static void add_swap(AccessWalk *walk, const IRCAS *swap)
{
    const Int size = size_of(walk, swap->dataLo) * (swap->dataHi ? 2 : 1);
    add_data(walk, ACCESS_READ, swap->addr, size);
    add_data(walk, ACCESS_WRITE, swap->addr, size);
    add_lock(walk);
}

/* Any store of ours between an exclusive load and its store could make that fail, so the batch
 * before the load is emitted before it. */
static void add_exclusive(AccessWalk *walk, const IRStmt *statement)
{
    IRExpr *const stored = statement->Ist.LLSC.storedata;
    const IRType loaded = typeOfIRTemp(walk->emitter->out->tyenv, statement->Ist.LLSC.result);
    add_data(walk, stored ? ACCESS_WRITE : ACCESS_READ, statement->Ist.LLSC.addr,
             stored ? size_of(walk, stored) : sizeofIRType(loaded));
    if (stored)
        add_lock(walk);
    else
        accesses_flush(walk);
}

void accesses_of_instruction(AccessWalk *walk, Function *function, Addr address, UInt length)
{
    walk->function = function;
    walk->instruction = address;
    walk->next = address + length;
    const UInt bits = caches[CACHE_I1].line_bits;
    const UWord last_line = (walk->next - 1) >> bits;
    if (options.cache_sim && (address >> bits != walk->last_line || last_line != walk->last_line))
        add(walk, ACCESS_FETCH, NULL, length);
    walk->last_line = last_line;
}

void accesses_of_statement(AccessWalk *walk, const IRStmt *statement)
{
    const IRTypeEnv *const types = walk->emitter->out->tyenv;
    switch (statement->tag) {
    case Ist_WrTmp: {
        const IRExpr *const value = statement->Ist.WrTmp.data;
        if (value->tag == Iex_Load)
            add_data(walk, ACCESS_READ, value->Iex.Load.addr, sizeofIRType(value->Iex.Load.ty));
        break;
    }
    case Ist_Store:
        add_data(walk, ACCESS_WRITE, statement->Ist.Store.addr,
                 size_of(walk, statement->Ist.Store.data));
        break;
    case Ist_LoadG: {
        const IRLoadG *const load = statement->Ist.LoadG.details;
        IRType widened, loaded;
        typeOfIRLoadGOp(load->cvt, &widened, &loaded);
        add_guarded(walk, ACCESS_READ, load->addr, loaded, load->guard);
        break;
    }
    case Ist_StoreG: {
        const IRStoreG *const store = statement->Ist.StoreG.details;
        add_guarded(walk, ACCESS_WRITE, store->addr, typeOfIRExpr(types, store->data),
                    store->guard);
        break;
    }
    case Ist_Dirty:
        add_helper(walk, statement->Ist.Dirty.details);
        break;
    case Ist_CAS:
        add_swap(walk, statement->Ist.CAS.details);
        break;
    case Ist_LLSC:
        add_exclusive(walk, statement);
        break;
    case Ist_Exit:
        add_exit(walk, statement);
        break;
    default:
        break;
    }
}

void accesses_of_end(AccessWalk *walk, const IRSB *in)
{
    if (options.branch_sim && in->next->tag != Iex_Const &&
        (in->jumpkind == Ijk_Boring || in->jumpkind == Ijk_Call))
        add(walk, ACCESS_INDIRECT, in->next, 0);
    accesses_flush(walk);
}
