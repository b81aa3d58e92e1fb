#include "count/runs.h"

#include "symbols/lines.h"

static UInt buckets[CODE_BUCKETS]; /* of runs, each by its counter plus 1 */
static ARRAY(Run *) by_counter;

static void expect_lines(const Run *run)
{
    Object *const object = run->function->object;
    Addr offset = run->offset;
    for (UInt i = 0; i < run->count; offset += run->lengths[i++])
        lines_expect(object, offset);
    if (run->count == 0) {
        lines_expect(object, run->offset);
        lines_expect(object, run->target);
    }
}

static Run *intern(const Run *wanted, const UChar *lengths)
{
    const Addr apart_from_other_objects = (Addr)wanted->function->object * 0x9e3779b9;
    UInt *const bucket = &buckets[code_bucket(wanted->offset + apart_from_other_objects)];
    Run *run;
    for (UInt next = *bucket; next; next = run->older) {
        run = run_at(next - 1);
        if (run->offset == wanted->offset && run->function == wanted->function &&
            run->target == wanted->target && run->kind == wanted->kind && run->end == wanted->end &&
            run->count == wanted->count && VG_(memcmp)(run->lengths, lengths, run->count) == 0)
            return run;
    }

    run = VG_(perm_malloc)(MAX(sizeof *run, offsetof(Run, lengths) + wanted->count), sizeof(ULong));
    *run = *wanted;
    VG_(memcpy)(run->lengths, lengths, run->count);
    run->counter = (UInt)by_counter.count;
    ARRAY_PUSH(&by_counter, run);
    run->older = *bucket;
    *bucket = run->counter + 1;
    if (run->function->object->needs_helper)
        expect_lines(run);
    return run;
}

Run *run_of_code(RunKind kind, Function *function, Addr offset, const UChar *lengths, UInt count,
                 RunEnd end)
{
    const Run wanted = {
        .function = function, .offset = offset, .kind = kind, .end = end, .count = (UChar)count};
    return intern(&wanted, lengths);
}

Run *run_of_position(RunKind kind, Function *function, Addr offset, Addr target)
{
    const Run wanted = {.function = function, .offset = offset, .target = target, .kind = kind};
    return intern(&wanted, (const UChar *)"");
}

Run *run_at(UInt counter)
{
    return by_counter.items[counter];
}

UInt run_count(void)
{
    return (UInt)by_counter.count;
}

static SourceLine line_at(Function *function, Addr offset)
{
    if (function->object->is_script)
        return function_source(function);
    const SourceLine source = lines_find(function->object, offset);
    /* Code without lines stays in its function's file: under --defer-lines, a placeholder. */
    return source.line ? source : (SourceLine){function_source(function).file, 0};
}

const SourceLine *run_lines(Run *run)
{
    if (run->lines)
        return run->lines;
    run->lines = VG_(perm_malloc)(MAX(run->count, 2) * sizeof *run->lines, sizeof(ULong));
    if (run->count == 0) {
        run->lines[0] = line_at(run->function, run->offset);
        run->lines[1] = line_at(run->function, run->target);
    }
    Addr offset = run->offset;
    for (UInt i = 0; i < run->count; offset += run->lengths[i++])
        run->lines[i] = line_at(run->function, offset);
    return run->lines;
}

void runs_before_unmap(const Object *object)
{
    for (SizeT i = 0; object->is_elf && i < by_counter.count; i++)
        if (by_counter.items[i]->function->object == object)
            run_lines(by_counter.items[i]);
}
