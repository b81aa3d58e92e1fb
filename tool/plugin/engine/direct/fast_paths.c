/* Each function here writes the code of its namesake in transfers.c or frames.h. The tests compare
 * whole profiles between the engines, which keeps the two alike. */
#include "engine/direct/fast_paths.h"

#include "callstack/goroutines.h"
#include "callstack/transfers.h"
#include "callstack/work.h"
#include "engine/direct/arc_paths.h"
#include "engine/direct/cpu.h"
#include "util/arch.h"

#define SITE(member) FIELD(RCX, Site, member)
#define FRAME(member) FIELD(R10, Frame, member)
#define FRAME_ABOVE(member) FIELD_AT(R10, sizeof(Frame), Frame, member)
#define FRAME_BELOW(member) FIELD_AT(R10, -(Long)sizeof(Frame), Frame, member)

static void rarely(FastPath *path, ConditionCode condition)
{
    tl_assert(path->rare_count < COUNT_OF(path->to_rare));
    path->to_rare[path->rare_count++] = jcc(condition, NULL);
}

static void frames_time(Operand to)
{
    movq(to, CLOCK);
    and_(to, VARIABLE(active.mask));
    add(to, VARIABLE(active.time_base));
}

/* Leaves the edge of the frame at R10 in R9. */
static void load_edge(const FastPath *path)
{
    mov(R9, FRAME(edge));
    if (path->uses_arcs) {
        test(FRAME(flags), imm(FRAME_ON_ARC));
        const Jump is_settled = jcc(IF_EQUAL, NULL);
        mov(R9, FIELD(R9, Arc, edge));
        land(is_settled);
    }
}

/* ---- The stack pointer ---- */

static Addr go_frame_sp;

/* Overwrites R9 and R10. */
static void frame_sp(Long offset)
{
    lea(R9, memory(RSP, offset));
    mov(R10, VARIABLE(active.thread));
    mov(R10, FIELD(R10, Thread, goroutine));
    test(R10, R10);
    const Jump has_none = jcc(IF_EQUAL, NULL);
    mov(R10, FIELD(R10, Goroutine, stack));
    cmp(R9, FIELD(R10, Span, start));
    const Jump is_below = jcc(IF_BELOW, NULL);
    cmp(R9, FIELD(R10, Span, end));
    const Jump is_above = jcc(IF_NOT_BELOW, NULL);
    sub(R9, FIELD(R10, Span, end));
    mov(R10, imm((Long)GOROUTINE_STACK_TOP));
    add(R9, R10);
    land(has_none);
    land(is_below);
    land(is_above);
    mov(VARIABLE(go_frame_sp), R9);
}

/* A return has yet to pop its slot. */
static Long sp_offset(const FastPath *path)
{
    return path->kind == ACTION_RETURN ? ARCH_CALL_PUSHES : 0;
}

/* Loads the helper's `sp`, plus `offset`. */
static void load_sp(const FastPath *path, Operand to, Long offset)
{
    if (path->variant == PATH_GO) {
        mov(to, VARIABLE(go_frame_sp));
        add(to, imm(offset));
    } else {
        lea(to, memory(RSP, sp_offset(path) + offset));
    }
}

/* ---- Calls and jumps ---- */

/* Leaves the top frame in R10. Any arc is left in R9, and in the frame above. */
static void is_cached(FastPath *path)
{
    if (path->uses_arcs) {
        path->rare_count = arc_path_find(path->variant == PATH_FIXED_CALL, path->to_rare);
        path->has_arc = here;
    } else if (path->variant != PATH_FIXED_CALL) {
        mov(R9, VARIABLE(cpu.target));
        cmp(R9, SITE(target));
        rarely(path, IF_NOT_EQUAL);
    } else if (!frames_have_nodes()) {
        cmp(SITE(target), imm((Long)NO_TARGET));
        rarely(path, IF_EQUAL);
    }
    mov(R10, VARIABLE(active.top));
    cmp(R10, VARIABLE(active.last));
    jcc(IF_EQUAL, path->slow_path);
    if (path->uses_arcs) {
        mov(FRAME_ABOVE(arc), R9);
    } else if (frames_have_nodes()) {
        mov(R9, FRAME(node));
        cmp(R9, SITE(caller_node));
        path->to_other_node = jcc(IF_NOT_EQUAL, NULL);
        path->has_node = here;
    }
}

/* Tries only the first slot of the caller's node, which is in R9. Else runs on. */
static void recache_node(const FastPath *path)
{
    cmp(SITE(target), imm((Long)NO_TARGET));
    const Jump has_no_callee = jcc(IF_EQUAL, NULL);
    mov(dword(R10), SITE(callee_hash));
    and_(dword(R10), FIELD(R9, Node, shape));
    mov(R9, FIELD(R9, Node, children));
    test(R9, R9);
    const Jump has_no_table = jcc(IF_EQUAL, NULL);
    mov(R9, indexed(memory(R9, 0), R10, 3));
    test(R9, R9);
    const Jump is_empty = jcc(IF_EQUAL, NULL);
    mov(R10, SITE(callee));
    cmp(R10, FIELD(R9, Node, function));
    const Jump is_other = jcc(IF_NOT_EQUAL, NULL);
    cmp(FIELD(R9, Node, number), imm(0));
    const Jump is_not_dirty = jcc(IF_EQUAL, NULL);

    mov(SITE(callee_node), R9);
    mov(R10, VARIABLE(active.top));
    mov(R9, FRAME(node));
    mov(SITE(caller_node), R9);
    jmp(path->has_node);
    land(has_no_callee);
    land(has_no_table);
    land(is_empty);
    land(is_other);
    land(is_not_dirty);
}

/* Leaves the address of the callee's depth in R9. */
static void find_depth(void)
{
    mov(dword(R9), SITE(depth_offset));
    add(R9, VARIABLE(active.depths));
}

/* The new frame is in R10, and has its stack pointer, return address and flags. */
static void push_frame(const FastPath *path)
{
    if (path->uses_arcs) {
        arc_path_push();
        return;
    }
    mov(VARIABLE(active.top), R10);
    frames_time(R9);
    mov(FRAME(entered), R9);
    find_depth();
    mov(FRAME(depth), R9);
    inc(dword(memory(R9, 0)));
    mov(R9, SITE(edge));
    mov(FRAME(edge), R9);
    if (frames_have_nodes()) {
        mov(RCX, SITE(callee_node));
        mov(FRAME(node), RCX);
    }
    mov(R10, VARIABLE(active.mask));
    sub(FIELD(R9, Edge, calls), R10);
    if (frames_have_nodes())
        sub(FIELD(RCX, Node, calls), R10);
}

static void begin_call_frame(const FastPath *path)
{
    const Operand scratch = path->uses_arcs ? RCX : R9;
    add(R10, imm(sizeof(Frame)));
    if (path->kind == ACTION_CALL) {
        movq(FRAME(return_to), STACK_SLOT);
    } else {
        mov(scratch, SITE(return_to));
        mov(FRAME(return_to), scratch);
    }
    load_sp(path, scratch, ARCH_CALL_PUSHES);
    mov(FRAME(sp), scratch);
    if (path->uses_arcs) {
        mov(FRAME(flags), imm(FRAME_ON_ARC));
        return;
    }
    _Static_assert(__builtin_offsetof(Frame, flags) == __builtin_offsetof(Frame, return_code) + 4,
                   "one store");
    mov(dword(R9), SITE(return_code));
    mov(sized(FRAME(return_code), 8), R9); /* which clears the flags */
}

/* Goes to the slow path if it finds the callee. */
static void find_in_tail_chain(const FastPath *path)
{
    if (path->uses_arcs) {
        mov(R9, FRAME_ABOVE(arc));
        cmp(FIELD(R9, Arc, is_inner), imm(0));
    } else {
        find_depth();
        cmp(dword(memory(R9, 0)), imm(0));
    }
    const Jump is_not_open = jcc(IF_EQUAL, NULL);
    static const Function *callee;
    mov(R9, path->uses_arcs ? FIELD(R9, Arc, edge) : SITE(edge));
    mov(R9, FIELD(R9, Edge, callee));
    mov(R9, FIELD(R9, Context, function));
    mov(VARIABLE(callee), R9);

    const UChar *const next_frame = here;
    load_edge(path);
    mov(R9, FIELD(R9, Edge, callee));
    mov(R9, FIELD(R9, Context, function));
    cmp(R9, VARIABLE(callee));
    jcc(IF_EQUAL, path->slow_path);
    test(FRAME(flags), imm(FRAME_TAIL));
    lea(R10, memory(R10, -(Long)sizeof(Frame)));
    jcc(IF_NOT_EQUAL, next_frame);
    mov(R10, VARIABLE(active.top));
    land(is_not_open);
}

static void begin_tail_frame(const FastPath *path)
{
    load_sp(path, R9, 0);
    cmp(R9, FRAME(sp));
    jcc(IF_NOT_BELOW, path->slow_path);
    mov(R9, VARIABLE(cpu.target));
    cmp(R9, FRAME(return_to));
    jcc(IF_EQUAL, path->slow_path);
    find_in_tail_chain(path);
    cmp(VARIABLE(active.is_in_handler), imm(0));
    jcc(IF_NOT_EQUAL, path->slow_path);

    add(R10, imm(sizeof(Frame)));
    mov(R9, FRAME_BELOW(sp));
    mov(FRAME(sp), R9);
    mov(R9, FRAME_BELOW(return_to));
    mov(FRAME(return_to), R9);
    mov(FRAME(flags), imm(path->uses_arcs ? FRAME_TAIL | FRAME_ON_ARC : FRAME_TAIL));
    if (path->uses_arcs)
        mov(R9, FRAME(arc));
}

static void on_leave_plt(const FastPath *path)
{
    cmp(SITE(is_call), imm(0));
    const Jump is_call = jcc(IF_NOT_EQUAL, NULL);
    begin_tail_frame(path);
    const Jump is_begun = jmp(NULL);
    land(is_call);
    begin_call_frame(path);
    land(is_begun);
}

/* Calls a function that uses no vector register, so that the general ones are all that it can
 * overwrite. Its arguments are `first`, cpu.target and R9. If its result, which it leaves in R9, is
 * not 0, goes on at `next` with the top frame in R10, and else to the slow path. */
static void try_in_c(const FastPath *path, void *function, SizeT result_size, Operand first,
                     const UChar *next)
{
    static const UChar caller_saved[] = {0, 1, 2, 6, 7, 8, 11, 3}; /* the last aligns the stack */
    mov(R10, RSP);
    mov(RSP, VARIABLE(cpu.host_sp));
    push(R10);
    for (SizeT i = 0; i < COUNT_OF(caller_saved); i++)
        push(GPR(caller_saved[i]));
    mov(RDI, first);
    mov(RSI, VARIABLE(cpu.target));
    mov(RDX, R9);
    bare(PUSHF);
    bare(CLD);
    call((const UChar *)(Addr)function);
    pop(R9);
    restore_direction(dword(R9));
    mov(R9, RAX);
    test(sized(RAX, result_size), sized(RAX, result_size));
    for (SizeT i = COUNT_OF(caller_saved); i-- > 0;)
        pop(GPR(caller_saved[i]));
    pop(RSP);
    mov(R10, VARIABLE(active.top));
    jcc(IF_NOT_EQUAL, next);
    jmp(path->slow_path);
}

/* ---- Returns ---- */

static void frame_charge_settled(void)
{
    frames_time(RCX);
    sub(RCX, FRAME(entered));
    mov(R9, FRAME(depth));
    dec(dword(memory(R9, 0)));
    const Jump is_inner = jcc(IF_NOT_EQUAL, NULL);
    mov(R9, FRAME(edge));
    add(FIELD(R9, Edge, inclusive), RCX);
    land(is_inner);
    if (frames_have_nodes()) {
        mov(R9, FRAME(node));
        add(FIELD(R9, Node, self), RCX);
        mov(R9, FRAME_BELOW(node));
        sub(FIELD(R9, Node, self), RCX);
    }
    mov(dword(R9), FRAME(return_code));
}

/* Closes the frame at R10 if it has just these flags, and leaves R10 at the one beneath. Returns
 * the jump that is taken if it has others. */
static Jump pop_frame_with(UInt flags)
{
    cmp(FRAME(flags), imm(flags));
    const Jump is_other = jcc(IF_NOT_EQUAL, NULL);
    if (flags & FRAME_ON_ARC)
        arc_path_charge();
    else
        frame_charge_settled();
    sub(R10, imm(sizeof(Frame)));
    mov(VARIABLE(active.top), R10);
    return is_other;
}

static void on_return(FastPath *path)
{
    mov(RCX, memory(RSP, 0));
    mov(R10, VARIABLE(active.top));
    load_sp(path, R9, 0);
    cmp(R9, FRAME(sp));
    rarely(path, IF_NOT_EQUAL);
    cmp(RCX, FRAME(return_to));
    jcc(IF_NOT_EQUAL, path->slow_path);

    path->pops = here;
    path->to_other_frame = pop_frame_with(path->uses_arcs ? FRAME_ON_ARC : 0);
    path->has_popped = here;
}

static void pop_rare_frame(const FastPath *path, UInt flags)
{
    const Jump is_other = pop_frame_with(flags);
    jmp(flags & FRAME_TAIL ? path->pops : path->has_popped);
    land(is_other);
}

static void pop_other_frame(const FastPath *path)
{
    if (path->uses_arcs) {
        pop_rare_frame(path, FRAME_TAIL | FRAME_ON_ARC);
        pop_rare_frame(path, 0);
    }
    pop_rare_frame(path, FRAME_TAIL);
    test(FRAME(flags), imm(FRAME_MEASURED));
    jcc(IF_EQUAL, path->slow_path);
    try_in_c(path, work_measure_quickly, sizeof(Bool), VARIABLE(cpu.spills[RAX.base]), path->pops);
}

/* For a stack pointer, in R9, above the top frame's. */
static void ends_top_call(const FastPath *path)
{
    cmp(RCX, FRAME(return_to));
    jcc(IF_NOT_EQUAL, path->slow_path);
    const UChar *const next_frame = here;
    test(FRAME(flags), imm(FRAME_TAIL));
    lea(R10, memory(R10, -(Long)sizeof(Frame)));
    jcc(IF_NOT_EQUAL, next_frame);
    cmp(R9, FRAME(sp));
    jcc(IF_NOT_BELOW, path->slow_path);
    mov(R10, VARIABLE(active.top));
    jmp(path->pops);
}

/* For one below it. */
static void ends_recursive_call(const FastPath *path)
{
    load_edge(path);
    test(R9, R9);
    jcc(IF_EQUAL, path->slow_path);
    cmp(RCX, FIELD(R9, Edge, span.start));
    jcc(IF_BELOW, path->slow_path);
    cmp(RCX, FIELD(R9, Edge, span.end));
    jcc(IF_BELOW, path->without_frame);
    jmp(path->slow_path);
}

/* ---- The steps ---- */

PathVariant fast_path_variant(const Function *function)
{
    if (!function || !function->object->elf.is_go)
        return PATH_PLAIN;
    return function->go_role ? PATH_NONE : PATH_GO;
}

FastPath fast_path_begin(ActionKind kind, PathVariant variant, const UChar *slow_path)
{
    return (FastPath){kind, variant, arc_paths_are_used(), .slow_path = slow_path};
}

void fast_path_emit(FastPath *path)
{
    if (path->variant == PATH_GO)
        frame_sp(sp_offset(path));
    path->start = here;
    switch (path->variant == PATH_NONE ? ACTION_KINDS : path->kind) {
    case ACTION_CALL:
        is_cached(path);
        begin_call_frame(path);
        push_frame(path);
        break;
    case ACTION_JUMP:
        is_cached(path);
        begin_tail_frame(path);
        push_frame(path);
        break;
    case ACTION_LEAVE_PLT:
        is_cached(path);
        on_leave_plt(path);
        push_frame(path);
        break;
    case ACTION_RETURN:
        on_return(path);
        break;
    default:
        jmp(path->slow_path);
    }
}

void fast_path_store_target(const FastPath *path)
{
    if (path->variant == PATH_FIXED_CALL) {
        mov(R10, SITE(fixed_target));
        mov(VARIABLE(cpu.target), R10);
    }
}

void fast_path_end(FastPath *path)
{
    if (path->rare_count == 0 && !path->to_other_node)
        return;
    if (path->to_other_node) {
        land(path->to_other_node);
        recache_node(path);
    }
    for (UInt i = 0; i < path->rare_count; i++)
        land(path->to_rare[i]);
    if (path->has_arc) {
        arc_path_find_again(path->variant == PATH_FIXED_CALL, path->has_arc);
        fast_path_store_target(path);
        try_in_c(path, arc_path_fill, sizeof(Arc *), RCX, path->has_arc);
        return;
    }
    if (path->kind != ACTION_RETURN) {
        fast_path_store_target(path);
        try_in_c(path, transfer_recache, sizeof(Bool), RCX, path->start);
        return;
    }
    const Jump is_above = jcc(IF_NOT_BELOW, NULL); /* by on_return's comparison */
    ends_recursive_call(path);
    land(is_above);
    ends_top_call(path);
    land(path->to_other_frame);
    pop_other_frame(path);
}
