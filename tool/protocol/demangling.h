/* Which C++ symbols are demangled. libiberty works on the stack, and so refuses those beyond 1,024
 * bytes unless told not to. */
#ifndef IRGRIND_PROTOCOL_DEMANGLING_H
#define IRGRIND_PROTOCOL_DEMANGLING_H

enum {
    /* Back-references let a short symbol stand for an exponentially long name. */
    MAX_DEMANGLED = 64 << 10,
    /* Within the 8 MiB that a program usually has. */
    DEMANGLING_STACK = 6 << 20,
};

/* Whether libiberty is sure to need less stack than that. For each byte it takes two nodes and may
 * recurse once, and it keeps a copy of each template for each reference to a parameter of one. */
static inline _Bool demangling_fits_stack(const char *symbol)
{
    enum { PER_BYTE = 256, PER_COPY = 64 };
    unsigned long long length = 0, templates = 0, references = 0;
    for (const char *at = symbol; *at; at++, length++) {
        templates += at[0] == 'I';
        references += (at[0] == 'R' || at[0] == 'O') && (at[1] == 'T' || at[1] == 'S');
    }
    return length * PER_BYTE + templates * references * PER_COPY <= DEMANGLING_STACK;
}

#endif
