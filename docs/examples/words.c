/* Counts the distinct words on standard input. scripts/demo profiles it and slows it down. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4096, LONGEST_WORD = 31 };

typedef struct Word {
    struct Word *next;
    char text[LONGEST_WORD + 1];
} Word;

static Word *table[BUCKETS];

static size_t read_word(char *text)
{
    size_t length = 0;
    for (int c; (c = getchar()) != EOF && (length == 0 || isalpha(c));)
        if (isalpha(c) && length < LONGEST_WORD)
            text[length++] = (char)tolower(c);
    text[length] = '\0';
    return length;
}

static unsigned hash(const char *text)
{
    unsigned value = 5381;
    while (*text)
        value = value * 33 + (unsigned char)*text++;
    return value;
}

/* Returns whether the word is new. */
static int remember(const char *text, size_t length)
{
    Word **link = &table[hash(text) % BUCKETS];
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->text, text) == 0)
            return 0;
    *link = calloc(1, sizeof **link);
    if (!*link)
        abort();
    memcpy((*link)->text, text, length);
    return 1;
}

int main(void)
{
    char text[LONGEST_WORD + 1];
    int distinct = 0;
    for (size_t length; (length = read_word(text)) > 0;)
        distinct += remember(text, length);
    printf("%d distinct words\n", distinct);
    return 0;
}
