#include "suite/shell_split.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_assignment(const char *word)
{
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    return length && word[length] == '=';
}

static bool check_unquoted(const char *at, Error *error)
{
    if (*at == '<')
        return error_set(error, "there is no shell to carry out '<'; name the file under `stdin`");
    if (strchr("|&;>`$", *at))
        return error_set(error,
                         "there is no shell to carry out '%c'; put it in single quotes, or write "
                         "[sh, -c, 'COMMAND'] to count a shell too",
                         *at);
    if (starts_with(at, "\u201c") || starts_with(at, "\u2018"))
        return error_set(error, "%.3s is a typographic quote; use \" or '", at);
    if (starts_with(at, "\u00a0"))
        return error_set(error, "it has a no-break space; use an ordinary one, or quote it");
    return true;
}

/* Copies one word to `out` without its quoting. Returns what follows it, or NULL. */
static const char *scan_word(const char *at, char *out, Error *error)
{
    char quote = '\0';
    for (; *at && (quote || !strchr(" \t\n", *at)); at++) {
        if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else if (*at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\$`\n", at[1]))) {
            if (*++at != '\n')
                *out++ = *at;
        } else if (quote || check_unquoted(at, error)) {
            *out++ = *at;
        } else {
            return NULL;
        }
    }
    *out = '\0';
    if (!quote)
        return at;
    error_set(error, "the quote %c is never closed", quote);
    return NULL;
}

/* Skips blanks and continued line ends. Notes whether a line really ended. */
static const char *skip_blanks(const char *at, bool *line_ended)
{
    for (*line_ended = false;; at++) {
        if (*at == '\\' && at[1] == '\n')
            at++;
        else if (*at == '\n')
            *line_ended = true;
        else if (*at != ' ' && *at != '\t')
            return at;
    }
}

bool shell_split(StrVec *words, const char *line, Error *error)
{
    bool line_ended;
    const char *at = skip_blanks(line, &line_ended);
    if (is_assignment(at))
        return error_set(error, "there is no shell to set %.*s; put it under `env`",
                         (int)strcspn(at, "="), at);
    char *const word = mem_alloc(strlen(line) + 1, 1);
    while (*at && (at = scan_word(at, word, error))) {
        strvec_add(words, "%s", word);
        at = skip_blanks(at, &line_ended);
        if (*at && line_ended) {
            error_set(error, "a benchmark is one command; end a line with \\ to continue it");
            at = NULL;
            break;
        }
    }
    free(word);
    return at != NULL;
}
