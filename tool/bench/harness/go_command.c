#include "bench/harness/go_command.h"

#include "base/text.h"

#include <stdlib.h>

typedef enum { FOR_BUILD, FOR_BINARY, DROPPED, REFUSED } Use;

/* From `go help build` and `go help testflag`. Each name stands between two spaces. */
static const struct {
    Use use;
    bool takes_value;
    const char *names;
} flags[] = {
    {FOR_BUILD, false, " a asan buildvcs linkshared modcacherw msan race trimpath "},
    {FOR_BUILD, true,
     " asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod modfile overlay p "
     "pgo pkgdir tags toolexec "},
    {FOR_BINARY, false, " short "},
    {FOR_BINARY, true, " parallel skip "},
    {DROPPED, false, " benchmem failfast fullpath json v x "},
    {DROPPED, true, " bench benchtime count cpu run shuffle timeout vet "},
    {REFUSED, false,
     " C c n work exec o list fuzz trace cover covermode coverpkg coverprofile cpuprofile "
     "memprofile blockprofile mutexprofile "},
};

/* The row of `flags`, or one past the last. */
static size_t find_flag(const char *name)
{
    char *const spaced = mem_printf(" %s ", name);
    size_t row = 0;
    while (row < COUNT_OF(flags) && !strstr(flags[row].names, spaced))
        row++;
    free(spaced);
    return row;
}

static void take_flag(GoCommand *parsed, Use use, const char *name, const char *value)
{
    if (use != DROPPED)
        strvec_add(use == FOR_BUILD ? &parsed->build_flags : &parsed->arguments, "-%s%s%s%s",
                   use == FOR_BINARY ? "test." : "", name, value ? "=" : "", value ? value : "");
    else if (strcmp(name, "bench") == 0)
        parsed->bench = value;
    else if (strcmp(name, "benchtime") == 0)
        parsed->benchtime = value;
    else if (strcmp(name, "cpu") == 0)
        parsed->cpu = value;
}

/* Takes the flag at `*word`, and moves onto its value if that is a word of its own. */
static bool parse_flag(GoCommand *parsed, char *const **word, bool is_for_go, Error *error)
{
    const char *const flag = **word, *const bare = flag + strspn(flag, "-");
    const size_t prefix = prefix_length(bare, "test.");
    char *const name = mem_strndup(bare + prefix, strcspn(bare + prefix, "="));
    const size_t row = is_for_go || prefix ? find_flag(name) : COUNT_OF(flags);
    const char *value = strchr(flag, '=') ? strchr(flag, '=') + 1 : NULL;
    bool ok = true;
    if (row == COUNT_OF(flags))
        strvec_add(&parsed->arguments, "%s", flag);
    else if (flags[row].use == REFUSED)
        ok = error_set(error, "has %s in its command, which the harness `go` does not take%s", flag,
                       strcmp(name, "C") == 0 ? "; use `cwd`" : "");
    else if (flags[row].takes_value && !value && !(value = *++*word))
        ok = error_set(error, "has no value for %s in its command", flag);
    else
        take_flag(parsed, flags[row].use, name, value);
    free(name);
    return ok;
}

bool go_command_parse(GoCommand *parsed, const StrVec *command, Error *error)
{
    *parsed = (GoCommand){.builds = command->count > 1 && strcmp(command->items[1], "test") == 0};
    bool is_for_go = parsed->builds, takes_packages = parsed->builds;
    for (char *const *word = command->items + 1 + parsed->builds; *word; word++) {
        const size_t before = parsed->arguments.count;
        if (is_for_go && strcmp(*word, "-args") == 0)
            is_for_go = takes_packages = false;
        else if (**word != '-')
            strvec_add(takes_packages ? &parsed->packages : &parsed->arguments, "%s", *word);
        else if (!parse_flag(parsed, &word, is_for_go, error))
            return false;
        /* As in `go test`, what follows a flag of the tests' own may be its value. */
        if (parsed->arguments.count > before &&
            !starts_with(parsed->arguments.items[before], "-test."))
            takes_packages = false;
    }
    return true;
}

void go_command_free(GoCommand *parsed)
{
    strvec_free(&parsed->build_flags);
    strvec_free(&parsed->packages);
    strvec_free(&parsed->arguments);
}
