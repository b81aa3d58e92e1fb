/* A command declares its options once, in a table. Parsing, --help, the man page and the shells'
 * completions all come from it. */
#ifndef IRGRIND_CLI_OPTION_TABLE_H
#define IRGRIND_CLI_OPTION_TABLE_H

#include "base/error.h"
#include "base/strvec.h"
#include "diff/normalize.h"

typedef struct Option Option;

/* Stores `value`, which is NULL if none was given, at the option's target. The error names the
 * option. */
typedef bool OptionParser(const Option *option, const char *value, Error *error);

typedef enum {
    VALUE_REQUIRED,      /* if it has one */
    VALUE_OPTIONAL,      /* only after = */
    VALUE_OPTIONAL_WORD, /* or else the next argument, if that starts as a name does */
} ValueSyntax;

/* A row of the table, which ends with {0}. A row with neither letter nor name is only for reading:
 * see HEADING and TERM. */
struct Option {
    char letter;       /* or 0 */
    const char *name;  /* or NULL */
    const char *value; /* as --help shows it; NULL for none. FILE, PATH, PROFILE and DIR complete */
    const char *help;  /* may have several lines */
    OptionParser *parse;
    void *target;
    const char *choices; /* the values, as "a|b", unless `value` lists them so itself */
    ValueSyntax syntax;
    unsigned modes;    /* a bit for each of the command's own modes that it applies in; 0 for all */
    const char *reply; /* printed in place of running the command */
};

/* clang-format off */
#define HEADING(title) {.help = (title)}
#define TERM(word, meaning) {.value = (word), .help = (meaning)}
#define HELP_OPTION {'h', "help", .help = "show this help"}
#define VERSION_OPTION(text) {0, "version", .help = "show the version", .reply = (text)}

/* Gives an option its target, and the parser for that type. */
#define INTO(field)                                                                           \
    .target = &(field),                                                                       \
    .parse = _Generic(&(field), bool *: option_switch, const char **: option_text,            \
                      StrVec *: option_append, size_t *: option_size, Renames *: option_rename)
/* clang-format on */

OptionParser option_switch; /* on, unless the value is `no` */
OptionParser option_text;   /* must be one of the choices, if there are any */
OptionParser option_append;
OptionParser option_size; /* digits; a huge number counts as SIZE_MAX */
OptionParser option_rename;

/* For parsers. They set the error to "--NAME takes WHAT, not 'VALUE'", or put --NAME in front of
 * the one already set. Both return false. */
bool option_refuse(const Option *option, const char *what, const char *value, Error *error);
bool option_failed(const Option *option, Error *error);

/* Whether the row is an option, not a heading or a term. */
static inline bool is_option(const Option *row)
{
    return row->letter || row->name;
}

/* The option's values as "a|b", or NULL if it takes any. */
const char *option_choices(const Option *option);

/* The place of `word` among `choices`, "a|b"; or -1. */
int choice_index(const char *choices, const char *word);

/* The same, but a word that is not there is an error of the option called `name`. */
bool choice_parse(int *index, const char *name, const char *choices, const char *word,
                  Error *error);

/* What is left of a command line once its options are parsed. */
typedef struct {
    StrVec operands;
    VEC(const Option *) given; /* in the order of the line */
    const Option *final;       /* --help or one with a `reply`, at which parsing stopped */
} Arguments;

/* Parses `argv`, whose first word is the command's name, as getopt_long does. With `stop_early`,
 * the first operand ends the options. Call arguments_free either way. */
bool arguments_parse(Arguments *arguments, const Option *options, bool stop_early, int argc,
                     char **argv, Error *error);
void arguments_free(Arguments *arguments);

/* The first given option that does not apply in the mode numbered `mode`, or NULL. */
const Option *arguments_misplaced(const Arguments *arguments, unsigned mode);

#endif
