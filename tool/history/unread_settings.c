#include "history/unread_settings.h"

#include "base/text.h"
#include "os/file_kinds.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

/* Whether a source mentions it as code does a setting: in quotes, or after `$`, `env.` or `--`. Of
 * a `commit`, and for a letter, only the files that changed count. */
static bool is_mentioned(const Review *candidate, const char *commit, const char *name)
{
    const Checkout *const checkout = &candidate->workspace->checkout;
    const bool is_letter = !name[1];
    char *const pattern = mem_printf(
        is_letter ? "[\"'${]-?%s([\"'}]|$)" : "([\"'${]|env\\.|--)%s([^[:alnum:]_-]|$)", name);
    const GitCommand grep = {
        checkout->top,
        .words = GIT_WORDS("grep", "-lzIE", "-e", pattern, commit ? commit : "--untracked", "--")};
    StrVec files = {0};
    Error none;
    git_list(checkout, grep, &files, &none);
    bool found = false;
    VEC_EACH (file, &files) {
        const char *const path = commit ? *file + strlen(commit) + strlen(":") : *file;
        found |= is_source_name(path) &&
                 (!(commit || is_letter) || strvec_contains_sorted(candidate->changed, path));
    }
    strvec_free(&files);
    free(pattern);
    return found;
}

StrVec unread_settings(const Revision *base, const Review *candidate, const json_t *definition,
                       json_t *known)
{
    static const struct {
        const char *key, *prefix;
    } kinds[] = {{"env", ""}, {"command", "-"}};
    StrVec unread = {0};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const json_t *const words = json_object_get(definition, kinds[kind].key);
        for (size_t i = 0; i < json_array_size(words); i++) {
            const char *const word = json_string_value(json_array_get(words, i));
            if (!starts_with(word, kinds[kind].prefix))
                continue;
            const char *const start = word + strspn(word, kinds[kind].prefix);
            char *const name = mem_strndup(start, strspn(start, NAME_CHARACTERS));
            if (!json_object_get(known, name))
                json_object_set_new(known, name,
                                    json_boolean(*name &&
                                                 is_mentioned(candidate, base->commit, name) &&
                                                 !is_mentioned(candidate, NULL, name)));
            if (json_is_true(json_object_get(known, name)))
                strvec_add(&unread, "%.*s%s", (int)(start - word), word, name);
            free(name);
        }
    }
    return unread;
}
