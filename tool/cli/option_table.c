#include "cli/option_table.h"

#include "base/text.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns for an operand, and for the first row's long name. */
enum { OPERAND = 1, FIRST_ROW = 256 };

bool option_refuse(const Option *option, const char *what, const char *value, Error *error)
{
    return error_set(error, "--%s takes %s, not '%s'", option->name, what, value);
}

bool option_failed(const Option *option, Error *error)
{
    return error_prefix(error, "--%s", option->name);
}

const char *option_choices(const Option *option)
{
    return option->value && strchr(option->value, '|') ? option->value : option->choices;
}

int choice_index(const char *choices, const char *word)
{
    for (int index = 0;; index++) {
        const size_t length = strcspn(choices, "|");
        if (is_word(choices, length, word))
            return index;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

bool choice_parse(int *index, const char *name, const char *choices, const char *word, Error *error)
{
    *index = choice_index(choices, word);
    if (*index >= 0)
        return true;
    StrVec known = {0};
    strvec_split(&known, choices, "|");
    char *const last = known.items[--known.count];
    char *const others = strvec_join_and_free(&known, ", ");
    error_set(error, "--%s takes %s or %s, not '%s'", name, others, last, word);
    free(others);
    free(last);
    return false;
}

bool option_switch(const Option *option, const char *value, Error *error)
{
    int index = 0;
    const bool known = !value || choice_parse(&index, option->name, "yes|no", value, error);
    *(bool *)option->target = index == 0;
    return known;
}

bool option_text(const Option *option, const char *value, Error *error)
{
    int index;
    *(const char **)option->target = value;
    const char *const choices = option_choices(option);
    return !choices || choice_parse(&index, option->name, choices, value, error);
}

bool option_append(const Option *option, const char *value, Error *error)
{
    (void)error;
    strvec_add(option->target, "%s", value);
    return true;
}

bool option_size(const Option *option, const char *value, Error *error)
{
    char *end;
    *(size_t *)option->target = strtoul(value, &end, 10);
    return (is_digit(*value) && !*end) || option_refuse(option, "a whole number", value, error);
}

bool option_rename(const Option *option, const char *value, Error *error)
{
    return renames_add(option->target, value, error) || option_failed(option, error);
}

/* The table as getopt_long takes it. */
typedef struct {
    Bytes letters;
    VEC(struct option) names;
} GetoptTable;

static GetoptTable getopt_table(const Option *options, bool stop_early)
{
    GetoptTable table = {0};
    VEC_PUSH(&table.letters, stop_early ? '+' : '-');
    VEC_PUSH(&table.letters, ':');
    for (const Option *row = options; row->help; row++) {
        const int argument = row->syntax != VALUE_REQUIRED ? optional_argument
                             : row->value                  ? required_argument
                                                           : no_argument;
        if (row->name)
            VEC_PUSH(&table.names,
                     (struct option){row->name, argument, NULL, FIRST_ROW + (int)(row - options)});
        if (!row->letter)
            continue;
        VEC_PUSH(&table.letters, row->letter);
        for (int colons = argument; colons > 0; colons--)
            VEC_PUSH(&table.letters, ':');
    }
    VEC_PUSH(&table.letters, '\0');
    VEC_PUSH(&table.names, (struct option){0});
    return table;
}

static bool refuse_word(int code, const char *word, Error *error)
{
    if (code == ':')
        return error_set(error, "%s needs a value", word);
    if (optopt >= FIRST_ROW)
        return error_set(error, "%.*s takes no value", (int)strcspn(word, "="), word);
    return optopt ? error_set(error, "unknown option -%c", optopt)
                  : error_set(error, "unknown option %s", word);
}

static bool take_option(Arguments *arguments, const Option *options, int code, char **argv,
                        Error *error)
{
    if (code == '?' || code == ':')
        return refuse_word(code, argv[optind - 1], error);
    const Option *option = code >= FIRST_ROW ? &options[code - FIRST_ROW] : options;
    while (code < FIRST_ROW && option->letter != code)
        option++;
    VEC_PUSH(&arguments->given, option);
    if (!option->parse) {
        arguments->final = option;
        return true;
    }
    const char *const next = argv[optind];
    const bool takes_next = !optarg && option->syntax == VALUE_OPTIONAL_WORD && next &&
                            (isalpha((unsigned char)*next) || *next == '_');
    return option->parse(option, takes_next ? argv[optind++] : optarg, error);
}

bool arguments_parse(Arguments *arguments, const Option *options, bool stop_early, int argc,
                     char **argv, Error *error)
{
    *arguments = (Arguments){0};
    const GetoptTable table = getopt_table(options, stop_early);
    bool ok = true;
    for (int code;
         ok && !arguments->final &&
         (code = getopt_long(argc, argv, table.letters.items, table.names.items, NULL)) != -1;) {
        if (code == OPERAND)
            strvec_add(&arguments->operands, "%s", optarg);
        else
            ok = take_option(arguments, options, code, argv, error);
    }
    strvec_add_list(&arguments->operands, (const char *const *)argv + optind);
    free(table.letters.items);
    free(table.names.items);
    return ok;
}

void arguments_free(Arguments *arguments)
{
    strvec_free(&arguments->operands);
    free(arguments->given.items);
}

const Option *arguments_misplaced(const Arguments *arguments, unsigned mode)
{
    for (size_t i = 0; i < arguments->given.count; i++) {
        const Option *const option = arguments->given.items[i];
        if (option->modes && !(option->modes & 1U << mode))
            return option;
    }
    return NULL;
}
