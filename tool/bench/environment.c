#include "bench/environment.h"

#include <stdlib.h>
#include <string.h>

/* Past these sizes glibc copies and fills with `rep`, which counts once per byte. */
#define TUNABLES                                        \
    "glibc.cpu.x86_rep_stosb_threshold=0x7fffffffffff:" \
    "glibc.cpu.x86_rep_movsb_threshold=0x7fffffffffff"

static const char *value_if_named(const char *variable, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(variable, name, length) == 0 && variable[length] == '=' ? variable + length + 1
                                                                           : NULL;
}

const char *environment_get(const char *const *envp, const char *name)
{
    const char *value = NULL;
    while (!value && envp && *envp)
        value = value_if_named(*envp++, name);
    return value;
}

void environment_set(StrVec *environment, const char *name, const char *value)
{
    VEC_EACH (variable, environment)
        if (value_if_named(*variable, name)) {
            char *const old = *variable;
            *variable = mem_printf("%s=%s", name, value);
            free(old);
            return;
        }
    strvec_add(environment, "%s=%s", name, value);
}

static void add_own(StrVec *environment, const char *const *caller, const char *variable)
{
    char *const name = mem_strndup(variable, strcspn(variable, "="));
    const char *const given = value_if_named(variable, name);
    const char *const value = given ? given : environment_get(caller, name);
    if (value)
        environment_set(environment, name, value);
    free(name);
}

StrVec environment_build(const char *const *caller, const StrVec *own, Levers levers)
{
    /* Without HOME, programs look the user up, at a cost that depends on who that is. */
    static const char *const fixed[] = {"HOME=/nonexistent", "LANG=C.UTF-8",
                                        ("PATH=" FIXED_SEARCH_PATH), "TZ=UTC0", NULL};
    StrVec environment = {0};
    strvec_add_list(&environment, levers & LEVER_ENVIRONMENT ? fixed : caller);
    if (levers & LEVER_BINDING)
        environment_set(&environment, "LD_BIND_NOW", "1");
    VEC_EACH (variable, own)
        add_own(&environment, caller, *variable);

    if (levers & LEVER_TUNABLES) {
        const char *const theirs =
            environment_get((const char *const *)environment.items, "GLIBC_TUNABLES");
        char *const tunables = mem_printf(TUNABLES "%s%s", theirs ? ":" : "", theirs ? theirs : "");
        environment_set(&environment, "GLIBC_TUNABLES", tunables);
        free(tunables);
    }
    return environment;
}
