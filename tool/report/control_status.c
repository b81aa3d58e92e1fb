#include "report/control_status.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/strvec.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 100 };

/* The values below are pieces of the reply: numbers with spaces between, or a name. */
typedef struct {
    const char *function;
    const char *calls, *costs; /* of the call that it has open; NULL if it has none */
} Frame;

typedef struct {
    unsigned id;
    const char *costs;
    VEC(Frame) frames; /* from the outermost */
} ThreadStatus;

typedef struct {
    const char *key, *value;
} Fact;

typedef struct {
    VEC(Fact) facts;
    VEC(ThreadStatus) threads;
} Reply;

typedef struct {
    char *name;
    size_t event;
    int width;
} Column;

typedef VEC(Column) Columns;

/* A thread opens with events-T. Then come function-T-I, calls-T-I and events-T-I for each frame. */
static void take(Reply *reply, const char *key, const char *value)
{
    const char *const ids = key + strcspn(key, "0123456789");
    ThreadStatus *const thread =
        reply->threads.count ? &reply->threads.items[reply->threads.count - 1] : NULL;
    Frame *const frame =
        thread && thread->frames.count ? &thread->frames.items[thread->frames.count - 1] : NULL;
    const bool is_costs = starts_with(key, "events-");
    if (is_costs && !strchr(ids, '-'))
        VEC_PUSH(&reply->threads, (ThreadStatus){(unsigned)strtoul(ids, NULL, 10), .costs = value});
    else if (is_costs && frame)
        frame->costs = value;
    else if (frame && starts_with(key, "calls-"))
        frame->calls = value;
    else if (thread && starts_with(key, "function-"))
        VEC_PUSH(&thread->frames, (Frame){.function = value});
    else
        VEC_PUSH(&reply->facts, (Fact){key, value});
}

/* Cuts up `text`, which must outlive the result. */
static Reply parse(char *text)
{
    Reply reply = {0};
    for (char *line; (line = strsep(&text, "\n"));) {
        const char *const key = strsep(&line, ":");
        if (line)
            take(&reply, key, line + (*line == ' '));
    }
    return reply;
}

static const char *fact(const Reply *reply, const char *key)
{
    VEC_EACH (known, &reply->facts)
        if (strcmp(known->key, key) == 0)
            return known->value;
    return "";
}

/* Callgrind leaves out the zeros at the end of a list. */
static Number nth_number(const char *list, size_t index)
{
    if (!list)
        return (Number){"."};
    char *rest;
    uint64_t number = strtoull(list, &rest, 10);
    for (; index > 0; index--)
        number = strtoull(rest, &rest, 10);
    return number_count(number);
}

static Number counted(const Reply *reply, const char *key)
{
    return nth_number(fact(reply, key), 0);
}

static void widen(Column *column, const char *costs)
{
    const int width = (int)strlen(nth_number(costs, column->event).text);
    if (width > column->width)
        column->width = width;
}

static bool add_column(Columns *columns, const Reply *reply, const StrVec *events, const char *name)
{
    Column column = {.width = (int)strlen(name)};
    while (column.event < events->count && strcmp(events->items[column.event], name) != 0)
        column.event++;
    if (column.event == events->count)
        return false;
    column.name = mem_strdup(name);
    VEC_EACH (thread, &reply->threads) {
        widen(&column, thread->costs);
        VEC_EACH (frame, &thread->frames)
            widen(&column, frame->costs);
    }
    VEC_PUSH(columns, column);
    return true;
}

static bool choose_columns(Columns *columns, const Reply *reply, const char *chosen, Error *error)
{
    const char *const collected = fact(reply, "events");
    StrVec events = {0}, names = {0};
    strvec_split(&events, collected, " ,");
    strvec_split(&names, chosen ? chosen : collected, " ,");
    bool ok = true;
    VEC_EACH (name, &names)
        if (!add_column(columns, reply, &events, *name))
            ok = error_set(error, "it does not collect the event %s, only %s", *name, collected);
    strvec_free(&names);
    strvec_free(&events);
    return ok;
}

static void print_heading(const Columns *columns, FILE *out)
{
    VEC_EACH (column, columns)
        fprintf(out, "%*s ", column->width, column->name);
}

static void print_costs(const Columns *columns, const char *costs, FILE *out)
{
    VEC_EACH (column, columns)
        fprintf(out, "%*s ", column->width, nth_number(costs, column->event).text);
}

static void print_statistics(const Reply *reply, bool with_threads, FILE *out)
{
    if (with_threads)
        fprintf(out, "  Number of running threads: %zu, thread IDs: %s\n  Events collected: %s\n",
                reply->threads.count, fact(reply, "threads"), fact(reply, "events"));
    fprintf(out, "  Functions: %s (executed %s, contexts %s)\n",
            counted(reply, "distinct-functions").text, counted(reply, "executed-calls").text,
            counted(reply, "distinct-contexts").text);
    fprintf(out, "  Basic blocks: %s (executed %s, call sites %s)\n",
            counted(reply, "distinct-bbs").text, counted(reply, "executed-bbs").text,
            counted(reply, "distinct-calls").text);
}

static void print_totals(const Reply *reply, const Columns *columns, FILE *out)
{
    fputs("\n  Totals:", out);
    print_heading(columns, out);
    fputc('\n', out);
    VEC_EACH (thread, &reply->threads) {
        fprintf(out, "   Th%2u  ", thread->id);
        print_costs(columns, thread->costs, out);
        fputc('\n', out);
    }
}

/* A function's row has the numbers of the call that its caller has open. */
static void print_backtrace(const ThreadStatus *thread, const Columns *columns, FILE *out)
{
    fputs("\n  Frame: ", out);
    print_heading(columns, out);
    fprintf(out, "Backtrace for Thread %u\n", thread->id);
    for (size_t row = 0; row < thread->frames.count && row < MOST_FRAMES; row++) {
        const size_t depth = thread->frames.count - 1 - row;
        const Frame caller = depth > 0 ? thread->frames.items[depth - 1] : (Frame){0};
        fprintf(out, "   [%2zu]  ", row);
        print_costs(columns, caller.costs, out);
        escape_write(out, ESCAPE_TERMINAL, thread->frames.items[depth].function);
        if (caller.calls)
            fprintf(out, " (%s x)", caller.calls);
        fputc('\n', out);
    }
    fputc('\n', out);
}

static bool print_reply(const Reply *reply, const StatusView *view, FILE *out, Error *error)
{
    const char *const instrumentation = fact(reply, "instrumentation");
    if (strcmp(instrumentation, "off") == 0) {
        fputs("  Instrumentation is off, so nothing is being counted.\n\n", out);
        return true;
    }
    if (strcmp(instrumentation, "on") != 0)
        return error_set(error, "it did not report its status");

    Columns columns = {0};
    const bool ok = !view->costs || choose_columns(&columns, reply, view->events, error);
    if (ok) {
        if (view->statistics)
            print_statistics(reply, !view->costs, out);
        if (view->costs)
            print_totals(reply, &columns, out);
        for (size_t i = 0; view->backtraces && i < reply->threads.count; i++)
            print_backtrace(&reply->threads.items[i], &columns, out);
        fputc('\n', out);
    }
    VEC_EACH (column, &columns)
        free(column->name);
    free(columns.items);
    return ok;
}

bool status_print(const char *text, const StatusView *view, FILE *out, Error *error)
{
    char *const pieces = mem_strdup(text);
    const Reply reply = parse(pieces);
    const bool ok = print_reply(&reply, view, out, error);
    VEC_EACH (thread, &reply.threads)
        free(thread->frames.items);
    free(reply.threads.items);
    free(reply.facts.items);
    free(pieces);
    return ok;
}
