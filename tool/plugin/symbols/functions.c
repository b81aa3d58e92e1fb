/* Functions are made on first use, from the best source that covers the address: a perf map, a PLT
 * section, our own reading of a symbol table, the core's symbols, Go's table, the unwind table,
 * and last the address alone. A function of that last kind is known only by its entry, so code that
 * is not called belongs to the nearest such entry below it. */
#include "symbols/functions.h"

#include "options/options.h"
#include "options/patterns.h"
#include "protocol/extension.h"
#include "symbols/lines.h"
#include "symbols/perf_map.h"
#include "util/pairmap.h"
#include "util/private_core.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_options.h>

static UInt contexts;

typedef struct {
    Addr address;
    Function *function;
    UInt contexts; /* how many there were */
} Lookup;

/* Caches, since virtual calls and mismatched returns look their target up each time they run. The
 * inside of a function without bounds may yet turn out to be another's, so what the second holds is
 * good only until a function is made. */
static Lookup recent[1 << 12], recent_inside[COUNT_OF(recent)];

static Context new_context(Function *function, Name *name)
{
    const UInt id = contexts++;
    return (Context){function, name, id, id};
}

static Function *create(Object *object, Span span, Name *name)
{
    Function *const function = NEW(Function);
    function->plain = new_context(function, name);
    function->object = object;
    function->span = span;
    function->triggers = patterns_match(name->text) | patterns_match_object(object->path->text);
    function->go_role = object->elf.is_go ? go_role_of(name->text) : GO_NO_ROLE;
    function->role = known_role_at(&object->known, span.start);
    return function;
}

/* A reader tells functions apart by object, file and name. The helper's files are not known yet. */
static void share_depth(Function *function)
{
    static PairMap firsts;
    if (function->object->needs_helper)
        return;
    const UWord key = (UWord)function->plain.name->serial << 32 | function_source(function).file;
    const Function *const first = pairmap_find(&firsts, function->object, key);
    if (first)
        function->plain.depth_id = first->plain.depth_id;
    else
        pairmap_add(&firsts, function->object, key, function);
}

static Function *add(Object *object, Span span, Name *name)
{
    Function *const function = create(object, span, name);
    VG_(addToFM)(object->functions, span.start, (UWord)function);
    lines_expect(object, span.start);
    share_depth(function);
    return function;
}

static Function *add_named(Object *object, Span span, const HChar *name)
{
    const HChar *const demangled = core_demangle_long(name);
    return add(object, span, name_intern(demangled ? demangled : name));
}

static Function *add_unnamed(Object *object, Span span, const HChar *suffix)
{
    const KnownFunction *const known = known_role_at(&object->known, span.start).function;
    if (known)
        return add(object, span, name_intern(known->name));
    HChar name[32];
    VG_(sprintf)(name, "0x%016lx%s", span.start, suffix);
    return add(object, span, name_intern(name));
}

static Function *add_plt(Object *object, const ElfPlt *plt, Addr offset)
{
    if (options.skip_plt) {
        Function *const section = add(object, plt->span, name_intern("[PLT]"));
        section->is_plt = True;
        section->triggers = 0;
        return section;
    }
    const Addr stub = offset - (offset - plt->span.start) % plt->stub_size;
    return add_unnamed(object, (Span){stub, stub + plt->stub_size}, " [PLT]");
}

/* Finds the first offset of the symbol around `offset`. The core tells it only as `name+N`. */
static Bool find_symbol(const Object *object, Addr offset, Addr *start)
{
    const DiEpoch epoch = VG_(current_DiEpoch)();
    const HChar *name;
    *start = offset;
    if (VG_(get_fnname_if_entry)(epoch, offset + object->bias, &name))
        return True;
    if (!VG_(get_fnname_w_offset)(epoch, offset + object->bias, &name))
        return False;
    const HChar *const plus = VG_(strrchr)(name, '+');
    *start -= plus ? VG_(strtoull10)(plus + 1, NULL) : 0;
    return True;
}

static Bool in_symbol(const Object *object, Addr offset, Addr symbol)
{
    Addr start;
    return find_symbol(object, offset, &start) && start == symbol;
}

/* The core does not tell a symbol's size, so search for it. The unwind table usually knows. */
static Addr find_symbol_end(const Object *object, Addr start, Addr inside)
{
    Span unwound;
    if (elf_find_function(&object->elf, object->bias, inside, &unwound) &&
        in_symbol(object, unwound.end - 1, start))
        inside = unwound.end - 1;

    SizeT step = 1;
    for (; in_symbol(object, inside + step, start); step *= 4)
        inside += step;
    Addr outside = inside + step;
    while (outside - inside > 1) {
        const Addr middle = inside + (outside - inside) / 2;
        *(in_symbol(object, middle, start) ? &inside : &outside) = middle;
    }
    return outside;
}

static Function *add_symbol(Object *object, Addr start, Addr inside)
{
    const Span span = {start, find_symbol_end(object, start, inside)};
    const HChar *name = "???";
    VG_(get_fnname)(VG_(current_DiEpoch)(), start + object->bias, &name);
    return add_named(object, span, name);
}

/* The core gives one name to what the C library runs before main. */
static Function *add_own_symbol(Object *object, ElfFunction symbol)
{
    const Bool is_below_main = !VG_(clo_show_below_main) && is_system_libc(object->path->text) &&
                               VG_(get_fnname_kind)(symbol.name) == Vg_FnNameBelowMain;
    return add_named(object, symbol.span, is_below_main ? "(below main)" : symbol.name);
}

static Function *last_at_or_before(const Object *object, Addr offset)
{
    UWord function = 0;
    if (!VG_(lookupFM)(object->functions, NULL, &function, offset))
        VG_(findBoundsFM)(object->functions, NULL, &function, NULL, NULL, 0, 0, ~0UL, 0, offset);
    return (Function *)function;
}

static Function *function_of_code(NamedCode *code)
{
    if (!code->function) {
        code->function = create(code->object, code->span, code->name);
        code->function->source = code->source;
        code->function->has_source = True;
        share_depth(code->function);
    }
    return code->function;
}

static Function *look_up(Addr address, Bool is_called)
{
    Object *const object = object_at(address);
    if (!object)
        return NULL;
    NamedCode *const code = object->is_elf ? NULL : perf_map_find(address);
    if (code)
        return function_of_code(code);
    const Addr offset = address - object->bias;
    Function *const before = last_at_or_before(object, offset);
    if (before && (span_holds(before->span, offset) || before->span.start == offset))
        return before;

    for (UInt i = 0; i < object->elf.plt_count; i++)
        if (span_holds(object->elf.plts[i].span, offset))
            return add_plt(object, &object->elf.plts[i], offset);

    ElfFunction symbol;
    if (symbol_index_find(&object->symbols, offset, &symbol))
        return add_own_symbol(object, symbol);
    Span span;
    if (find_symbol(object, offset, &span.start))
        return add_symbol(object, span.start, offset);
    const HChar *const name = go_find_function(&object->elf, object->bias, offset, &span);
    if (name)
        return add_named(object, span, name);
    if (elf_find_function(&object->elf, object->bias, offset, &span) &&
        !symbol_index_find(&object->symbols, span.start, &symbol) &&
        !find_symbol(object, span.start, &(Addr){0}) &&
        !(before && before->span.start >= span.start))
        return add_unnamed(object, span, "");
    if (!is_called && before && before->span.start == before->span.end)
        return before;
    return add_unnamed(object, (Span){offset, offset}, "");
}

static inline SizeT slot_of(Addr address)
{
    return (address ^ address >> 12) % COUNT_OF(recent);
}

Function *function_if_cached(Addr address)
{
    return recent[slot_of(address)].address == address ? recent[slot_of(address)].function : NULL;
}

static inline Function *look_up_cached(Addr address, Bool is_called)
{
    const SizeT slot = slot_of(address);
    if (recent[slot].address == address)
        return recent[slot].function;
    if (!is_called && recent_inside[slot].address == address &&
        recent_inside[slot].contexts == contexts)
        return recent_inside[slot].function;
    Function *const function = look_up(address, is_called);
    if (function && (is_called || function_spans(function, address)))
        recent[slot] = (Lookup){address, function, 0};
    else if (function)
        recent_inside[slot] = (Lookup){address, function, contexts};
    return function;
}

Function *function_at(Addr address)
{
    return look_up_cached(address, False);
}

Function *function_called_at(Addr address)
{
    return look_up_cached(address, True);
}

SourceLine function_source(Function *function)
{
    if (function->has_source)
        return function->source;
    function->has_source = True;
    function->source = lines_find(function->object, function->span.start);
    if (options.defer_lines && function->object->is_elf) {
        HChar placeholder[32];
        VG_(sprintf)(placeholder, DEFERRED_FILE "%lx", function->span.start);
        function->source.file = name_intern(placeholder)->serial;
    }
    return function->source;
}

Function *function_synthetic(const HChar *name)
{
    static Object nowhere;
    nowhere.path = name_unknown();
    Function *const function = create(&nowhere, (Span){0, 0}, name_intern(name));
    function->triggers = 0;
    return function;
}

Context *context_create(Function *function, Name *name)
{
    Context *const context = NEW(Context);
    *context = new_context(function, name);
    return context;
}

UInt context_count(void)
{
    return contexts;
}

void functions_before_unmap(Object *object)
{
    UWord function;
    VG_(initIterFM)(object->functions);
    while (VG_(nextIterFM)(object->functions, NULL, &function))
        function_source((Function *)function);
    VG_(doneIterFM)(object->functions);
    functions_drop_cache();
}

void functions_drop_cache(void)
{
    VG_(memset)(recent, 0, sizeof recent);
    VG_(memset)(recent_inside, 0, sizeof recent_inside);
}

Bool functions_have_unnamed(Span span)
{
    const Object *const object = object_seen_at(span.start);
    if (!object || object->is_elf)
        return False;
    const Function *const last = last_at_or_before(object, span.end - 1 - object->bias);
    return last && span_holds(span, last->span.start + object->bias);
}

void functions_visit(void (*visit)(const Function *, void *), void *closure)
{
    for (Object *object = objects_first(); object; object = object->next) {
        UWord function;
        VG_(initIterFM)(object->functions);
        while (VG_(nextIterFM)(object->functions, NULL, &function))
            visit((const Function *)function, closure);
        VG_(doneIterFM)(object->functions);
    }
}
