#include "diff/pairing.h"

#include "base/text.h"
#include "protocol/extension.h"

#include <stdlib.h>
#include <string.h>

/* The functions of either side that agree in normalised name, file and object. */
typedef struct {
    uint32_t object, file, name;
    const Function *shown;
    bool has_original; /* not all are clones */
} Group;

typedef struct {
    const Renames *renames;
    Paths objects, files;
    Interner names;
    VEC(Group) groups;
    Matches matches; /* per group */
    Index index;
} Pairer;

static bool is_unknown(const char *path)
{
    return name_is_unknown(path) || starts_with(path, DEFERRED_FILE);
}

/* A profile gives a function the file of its first instruction, which may be an inlined one. */
static bool file_is_unreliable(const char *file)
{
    static const char *const headers[] = {".h", ".hh", ".hpp", ".hxx", ".inc", ".ipp", ".tcc"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (ends_with(file, headers[i]))
            return true;
    return is_unknown(file) || strstr(file, "/include/");
}

/* Rust has no two functions of one path, so there the file only gets in the way. */
static bool name_is_enough(const Function *function)
{
    return ends_with(function->file, ".rs") && strstr(function->name, "::");
}

static uint32_t find_group(Pairer *pairer, Group key)
{
    const uint64_t hash = hash_mix(hash_mix(key.object, key.file), key.name);
    uint32_t id;
    INDEX_FIND_OR_APPEND(
        id, &pairer->index, &pairer->groups, hash,
        known->object == key.object && known->file == key.file && known->name == key.name, key);
    if (id == pairer->matches.count)
        VEC_PUSH(&pairer->matches, (Match){.same_as = id});
    return id;
}

static uint32_t add_function(Pairer *pairer, Side side, const Function *function, Group handles)
{
    char *const name = normalize_function(function->name, pairer->renames);
    const bool is_original = strcmp(name, function->name) == 0;
    const Group key = {
        .object = paths_id(&pairer->objects, handles.object),
        .file = name_is_enough(function) ? NO_KEY : paths_id(&pairer->files, handles.file),
        .name = intern_number(&pairer->names, name),
    };
    free(name);
    const uint32_t id = find_group(pairer, key);
    Group *const group = &pairer->groups.items[id];
    if (!pairer->matches.items[id].on[side] || is_original)
        group->shown = function;
    group->has_original |= is_original;
    pairer->matches.items[id].on[side] = true;
    return id;
}

/* Numbers the groups by name and by either file or object. Returns how many numbers there are. */
static size_t number_groups(const Pairer *pairer, bool by_file, uint32_t *keys)
{
    Interner seen = {0};
    for (size_t i = 0; i < pairer->groups.count; i++) {
        const Group *const group = &pairer->groups.items[i];
        const uint32_t key[] = {group->name, by_file ? group->file : group->object};
        keys[i] = interned_number(intern(&seen, (const char *)key, sizeof key));
    }
    const size_t count = seen.strings.count;
    interner_free(&seen);
    return count;
}

static bool is_unplaced_clone(const Group *group)
{
    return !group->has_original && group->file != NO_KEY && file_is_unreliable(group->shown->file);
}

/* Gives `f.cold`, which starts in some header, to its object's only `f`. */
static void merge_unplaced_clones(Pairer *pairer, const uint32_t *keys, size_t key_count)
{
    struct {
        uint32_t count, last;
    } *const originals = mem_alloc(key_count, sizeof *originals);
    for (uint32_t i = 0; i < pairer->groups.count; i++) {
        if (!is_unplaced_clone(&pairer->groups.items[i]) && pairer->matches.items[i].same_as == i) {
            originals[keys[i]].count++;
            originals[keys[i]].last = i;
        }
    }
    for (uint32_t i = 0; i < pairer->groups.count; i++) {
        if (!is_unplaced_clone(&pairer->groups.items[i]) || originals[keys[i]].count != 1)
            continue;
        Match *const clone = &pairer->matches.items[i];
        clone->same_as = originals[keys[i]].last;
        for (Side side = 0; side < SIDES; side++)
            pairer->matches.items[clone->same_as].on[side] |= clone->on[side];
    }
    free(originals);
}

static bool may_change_file(const void *context, uint32_t base, uint32_t candidate)
{
    const Group *const groups = context;
    return file_is_unreliable(groups[base].shown->file) ||
           file_is_unreliable(groups[candidate].shown->file);
}

static bool may_change_object(const void *context, uint32_t base, uint32_t candidate)
{
    const Group *const groups = context;
    return !is_unknown(groups[base].shown->file) || is_unknown(groups[base].shown->object) ||
           is_unknown(groups[candidate].shown->object);
}

static void pair_groups(Pairer *pairer)
{
    uint32_t *const keys = mem_alloc(pairer->groups.count, sizeof *keys);
    size_t key_count = number_groups(pairer, false, keys);
    /* Originals first, so that a clone finds one `f` where each side has its own. */
    for (size_t i = 0; i < pairer->groups.count; i++)
        if (is_unplaced_clone(&pairer->groups.items[i]))
            keys[i] = NO_KEY;
    matches_pair(&pairer->matches, keys, key_count, may_change_file, pairer->groups.items);
    number_groups(pairer, false, keys);
    merge_unplaced_clones(pairer, keys, key_count);
    matches_pair(&pairer->matches, keys, key_count, may_change_file, pairer->groups.items);
    key_count = number_groups(pairer, true, keys);
    matches_pair(&pairer->matches, keys, key_count, may_change_object, pairer->groups.items);
    free(keys);
}

/* Turns the group numbers in `pairing->ids` into indexes of `pairing->functions`. */
static void list_functions(Pairing *pairing, const Pairer *pairer, const size_t counts[SIDES])
{
    const Match *const matches = pairer->matches.items;
    uint32_t *const listed_as = mem_alloc(pairer->groups.count, sizeof *listed_as);
    for (uint32_t i = 0; i < pairer->groups.count; i++) {
        if (matches[i].same_as != i)
            continue;
        const Group *const group = &pairer->groups.items[i];
        const Function function = {
            .object = intern_string(&pairing->strings, group->shown->object),
            .file = intern_string(&pairing->strings, group->shown->file),
            .name = pairing->strings.strings.items[group->name],
            .inlined = group->shown->inlined,
        };
        listed_as[i] = (uint32_t)pairing->functions.count;
        VEC_PUSH(&pairing->functions, function);
    }
    for (Side side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < counts[side]; i++) {
            uint32_t group = pairing->ids[side][i];
            while (matches[group].same_as != group)
                group = matches[group].same_as;
            pairing->ids[side][i] = listed_as[group];
            Function *const function = &pairing->functions.items[listed_as[group]];
            if (side == SIDE_CANDIDATE)
                function->line = line_merge(function->line, pairing->lines[side][i]);
        }
    }
    free(listed_as);
}

static uint32_t *number_own_names(const Function *functions, size_t count, const Renames *renames)
{
    uint32_t *const numbers = mem_alloc(count, sizeof *numbers);
    Interner names = {0};
    for (size_t i = 0; renames && renames->count && i < count; i++) {
        char *const name = normalize_function(functions[i].name, NULL);
        numbers[i] = intern_number(&names, name);
        free(name);
    }
    interner_free(&names);
    return numbers;
}

Pairing pairing_of_functions(const Function *base, size_t base_count, const Function *candidate,
                             size_t candidate_count, const Renames *renames)
{
    const Function *const functions[SIDES] = {base, candidate};
    const size_t counts[SIDES] = {base_count, candidate_count};
    Pairer pairer = {.renames = renames, .objects.renames = renames, .files.renames = renames};
    Group *handles[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        handles[side] = mem_alloc(counts[side], sizeof *handles[side]);
        for (size_t i = 0; i < counts[side]; i++) {
            handles[side][i].object = paths_add(&pairer.objects, side, functions[side][i].object);
            handles[side][i].file = paths_add(&pairer.files, side, functions[side][i].file);
        }
    }
    paths_pair(&pairer.objects, true); /* the programs may be ./old and ./new */
    paths_pair(&pairer.files, false);

    Pairing pairing = {0};
    for (Side side = 0; side < SIDES; side++) {
        pairing.ids[side] = mem_alloc(counts[side], sizeof *pairing.ids[side]);
        pairing.kinds[side] = mem_alloc(counts[side], sizeof *pairing.kinds[side]);
        pairing.lines[side] = mem_alloc(counts[side], sizeof *pairing.lines[side]);
        for (size_t i = 0; i < counts[side]; i++) {
            pairing.ids[side][i] =
                add_function(&pairer, side, &functions[side][i], handles[side][i]);
            pairing.kinds[side][i] = (uint8_t)symbol_kind(functions[side][i].name);
            pairing.lines[side][i] = functions[side][i].line;
        }
        pairing.names[side] = number_own_names(functions[side], counts[side], renames);
        free(handles[side]);
    }
    pair_groups(&pairer);
    pairing.strings = pairer.names;
    list_functions(&pairing, &pairer, counts);
    pairing.row_of = mem_alloc(pairing.functions.count, sizeof *pairing.row_of);

    paths_free(&pairer.objects);
    paths_free(&pairer.files);
    free(pairer.groups.items);
    free(pairer.matches.items);
    index_free(&pairer.index);
    return pairing;
}

Pairing pairing_of_profiles(const Profile *base, const Profile *candidate, const Renames *renames)
{
    return pairing_of_functions(base->functions.items, base->functions.count,
                                candidate->functions.items, candidate->functions.count, renames);
}

void pairing_free(Pairing *pairing)
{
    free(pairing->functions.items);
    for (Side side = 0; side < SIDES; side++) {
        free(pairing->ids[side]);
        free(pairing->kinds[side]);
        free(pairing->names[side]);
        free(pairing->lines[side]);
    }
    free(pairing->row_of);
    interner_free(&pairing->strings);
    *pairing = (Pairing){0};
}
