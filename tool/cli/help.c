#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, GAP = 2 };

char *help_term(const Option *row)
{
    const char *const value = row->value ? row->value : "";
    if (!is_option(row))
        return mem_strdup(value);
    const char letter[] = {row->letter ? '-' : '\0', row->letter, '\0'};
    if (!row->name)
        return *value ? mem_printf("%s [%s]", letter, value) : mem_strdup(letter);
    const bool is_optional = *value && row->syntax != VALUE_REQUIRED;
    return mem_printf("%s%s--%s%s%s%s%s", letter, *letter ? ", " : "", row->name,
                      is_optional ? "[" : "", *value ? "=" : "", value, is_optional ? "]" : "");
}

/* Writes each line of `text`: the first after `first`, and the others after `later`. */
static void write_lines(FILE *out, const char *first, const char *later, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n'), first = later) {
        length = strcspn(text, "\n");
        fprintf(out, "%s%.*s\n", first, (int)length, text);
    }
}

/* The options line up with each other, and so do the terms. */
static int column_width(const Option *rows, bool of_options)
{
    size_t widest = 0;
    for (; rows->help; rows++) {
        char *const term = help_term(rows);
        if (is_option(rows) == of_options && strlen(term) > widest)
            widest = strlen(term);
        free(term);
    }
    return (int)widest + GAP;
}

static void write_row(FILE *out, const Option *row, int width)
{
    char *const term = help_term(row);
    char *const first = mem_printf("%*s%-*s", INDENT, "", width, term);
    char *const later = mem_printf("%*s", INDENT + width, "");
    if (*term)
        write_lines(out, first, later, row->help);
    else
        fprintf(out, "\n%s:\n", row->help);
    free(later);
    free(first);
    free(term);
}

void help_write_command(const Command *command, FILE *out)
{
    char *const first = mem_printf("Usage: irgrind %s ", command->name);
    char *const later = mem_printf("       irgrind %s ", command->name);
    write_lines(out, first, later, command->usage);
    free(later);
    free(first);
    fprintf(out, "\n%s", command->description);
    for (const Option *row = command->options; row->help; row++)
        write_row(out, row, column_width(command->options, is_option(row)));
    fputs("\nExamples:\n", out);
    write_lines(out, "  ", "  ", command->examples);
}

void help_write_program(FILE *out)
{
    fputs("Usage: irgrind " PROGRAM_USAGE "\n" PROGRAM_DESCRIPTION "\nCommands:\n", out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n" PROGRAM_NOTES, out);
}
