#include "manual/manual.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* One spelling of an option. */
typedef struct {
    const Option *option;
    char text[32];
    bool needs_value;
} Flag;

typedef VEC(Flag) Flags;

static void add_flag(Flags *flags, const Option *option, const char *dashes, const char *name)
{
    Flag flag = {option, .needs_value = option->value && option->syntax != VALUE_OPTIONAL_WORD};
    snprintf(flag.text, sizeof flag.text, "%s%s", dashes, name);
    VEC_EACH (known, flags)
        if (strcmp(known->text, flag.text) == 0)
            return;
    VEC_PUSH(flags, flag);
}

/* The full list comes first, as it says more of an option that --help has too. A name that ends in
 * a placeholder, as --separate-recsN does, cannot be completed. */
static Flags flags_of(const Command *command)
{
    Flags flags = {0};
    const Option *const tables[] = {command->more_options, command->options};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Option *row = tables[i]; row && row->help; row++) {
            if (row->letter)
                add_flag(&flags, row, "-", (char[]){row->letter, '\0'});
            if (row->name && !isupper((unsigned char)row->name[strlen(row->name) - 1]))
                add_flag(&flags, row, "--", row->name);
        }
    }
    return flags;
}

/* What may be typed as the value, for free(): "@files", "@folders", some words, or "" for anything.
 */
static char *values_of(const Option *option)
{
    if (choice_index("FILE|PATH|PROFILE", option->value) >= 0)
        return mem_strdup("@files");
    if (strcmp(option->value, "DIR") == 0)
        return mem_strdup("@folders");
    const char *const choices =
        choice_index("yes|no", option->value) >= 0 ? "yes|no" : option_choices(option);
    StrVec words = {0};
    strvec_split(&words, choices, "|ABCDEFGHIJKLMNOPQRSTUVWXYZ"); /* less placeholders */
    return strvec_join_and_free(&words, " ");
}

static void write_bash_command(FILE *out, const Command *command)
{
    const Flags flags = flags_of(command);
    fprintf(out, "    [%s]='", command->name);
    VEC_EACH (flag, &flags)
        if (flag->text[1] == '-')
            fprintf(out, "%s%s ", flag->text, flag->needs_value ? "=" : "");
    fprintf(out, "%s'\n", command->operands == OPERANDS_ANYWHERE ? "" : "--");
    VEC_EACH (flag, &flags) {
        if (!flag->needs_value)
            continue;
        char *const values = values_of(flag->option);
        fprintf(out, "    ['%s %s']='%s'\n", command->name, flag->text, values);
        free(values);
    }
    free(flags.items);
}

void completion_write_bash(FILE *out)
{
    fputs(
        "# Completion for irgrind.\n# shellcheck shell=bash\n\n"
        "# What may follow a command, and what may follow each of its options that takes a value.\n"
        "declare -gA _irgrind_words=(\n    [help]='",
        out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "%s ", (*command)->name);
    fputs("--help --version'\n", out);
    for (const Command *const *command = commands; *command; command++)
        write_bash_command(out, *command);
    fputs(")\n\n", out);
}

/* As the inside of a single-quoted specification. */
static void write_zsh_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
    }
}

static void write_zsh_flag(FILE *out, const Flag *flag)
{
    const char *const joint = !flag->needs_value ? "" : flag->text[1] == '-' ? "=-" : "+";
    fprintf(out, "            '*%s%s[", flag->text, joint);
    write_zsh_text(out, flag->option->help);
    putc(']', out);
    if (flag->needs_value) {
        char *const values = values_of(flag->option);
        putc(':', out);
        write_zsh_text(out, flag->option->value);
        if (*values == '@')
            fputs(strcmp(values, "@files") == 0 ? ":_files" : ":_files -/", out);
        else
            fprintf(out, *values ? ":(%s)" : ": %s", values);
        free(values);
    }
    fputs("' \\\n", out);
}

void completion_write_zsh(FILE *out)
{
    fputs("#compdef irgrind irgrind_annotate\n\nlocal -a subcommands=(\n", out);
    for (const Command *const *command = commands; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        write_zsh_text(out, (*command)->summary);
        fputs("'\n", out);
    }
    fputs(")\n\nif [[ $service == irgrind_annotate ]]; then\n    words[1]=annotate\n"
          "elif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
          "    _describe command subcommands\n    return\n"
          "else\n    shift words\n    ((CURRENT--))\nfi\n\ncase $words[1] in\n",
          out);
    for (const Command *const *command = commands; *command; command++) {
        const Flags flags = flags_of(*command);
        fprintf(out, "    %s)\n        _arguments -S \\\n", (*command)->name);
        VEC_EACH (flag, &flags)
            write_zsh_flag(out, flag);
        fprintf(out, "            '%s'\n        ;;\n",
                (*command)->operands == OPERANDS_ANYWHERE ? "*:file:_files"
                                                          : "*:::command:_normal");
        free(flags.items);
    }
    fputs("esac\n", out);
}
