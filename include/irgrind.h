/* Marks what irgrind should count. Works in C89 and C++, and does nothing outside Valgrind.
 *
 * The licence below covers this file alone, so that any program may include it. The rest of irgrind
 * is under the GNU GPL, version 2 or later.
 *
 * Copyright (c) 2026 the irgrind authors
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
 * associated documentation files (the "Software"), to deal in the Software without restriction,
 * including without limitation the rights to use, copy, modify, merge, publish, distribute,
 * sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
 * furnished to do so, subject to the following conditions:
 *
 * The above copyright notice and this permission notice shall be included in all copies or
 * substantial portions of the Software.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
 * NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
 * NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
 * DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE. */
#ifndef IRGRIND_H
#define IRGRIND_H

#include <valgrind/valgrind.h>

/* The codes of the requests, for bindings in other languages. They never change. */
#define IRGRIND_REQUEST_START 0x49520000
#define IRGRIND_REQUEST_STOP 0x49520001
#define IRGRIND_REQUEST_ZERO 0x49520002
#define IRGRIND_REQUEST_DUMP 0x49520003
#define IRGRIND_REQUEST_SCOPE_BEGIN 0x49520004
#define IRGRIND_REQUEST_SCOPE_END 0x49520005

/* Begins a region in this thread, and in the threads and processes that it starts before
 * IRGRIND_STOP. Run with --collect-atstart=no to count only regions. A second start does nothing.
 * An empty region counts 2 instructions, or 3 on arm64, at any optimisation level. */
#define IRGRIND_START IRGRIND_PLAIN_REQUEST_(IRGRIND_REQUEST_START)

/* Stops counting in this thread. A second stop does nothing. */
#define IRGRIND_STOP IRGRIND_PLAIN_REQUEST_(IRGRIND_REQUEST_STOP)

/* Forgets the counts since the last dump. */
#define IRGRIND_ZERO IRGRIND_PLAIN_REQUEST_(IRGRIND_REQUEST_ZERO)

/* Writes the counts since the last dump as a part named by the string `label`, and forgets them.
 * The file is whole when the macro ends. */
#define IRGRIND_DUMP(label) \
    VALGRIND_DO_CLIENT_REQUEST_STMT(IRGRIND_REQUEST_DUMP, (label), 0, 0, 0, 0)

/* Opens a scope named by the string `name`, which is copied, inside this thread's current one. */
#define IRGRIND_SCOPE_BEGIN(name) \
    VALGRIND_DO_CLIENT_REQUEST_STMT(IRGRIND_REQUEST_SCOPE_BEGIN, (name), 0, 0, 0, 0)

/* Closes this thread's innermost scope. */
#define IRGRIND_SCOPE_END IRGRIND_PLAIN_REQUEST_(IRGRIND_REQUEST_SCOPE_END)

/* Makes the compiler compute `value`, and finish all writes to memory, before this point. */
#define IRGRIND_DO_NOT_OPTIMIZE(value) __asm__ __volatile__("" : : "r,m"(value) : "memory")

/* Makes the compiler forget what it knows about `variable`, so that work on it cannot be folded. */
#define IRGRIND_OPAQUE(variable) __asm__ __volatile__("" : "+m"(variable) : : "memory")

/* Names that end in an underscore are not for users. */
#define IRGRIND_JOIN_(a, b) IRGRIND_PASTE_(a, b)
#define IRGRIND_PASTE_(a, b) a##b
#define IRGRIND_TEXT_(a) #a

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__ELF__) && !defined(__ILP32__) && \
    !defined(NVALGRIND)
/* valgrind.h fills a request's arguments on the stack, in as many instructions as the compiler
 * likes. Here they are constant data, so the cost is fixed. */
/* clang-format off */
#define IRGRIND_ARGUMENTS_(code)                       \
    ".pushsection .rodata\n.balign 8\n"                \
    "4952: .quad " IRGRIND_TEXT_(code) ",0,0,0,0,0\n"  \
    ".popsection\n"
#ifdef __x86_64__
#define IRGRIND_PLAIN_REQUEST_(code)                   \
    __asm__ __volatile__(IRGRIND_ARGUMENTS_(code)      \
        "leaq 4952b(%%rip), %%rax\n"                   \
        __SPECIAL_INSTRUCTION_PREAMBLE                 \
        "xchgq %%rbx, %%rbx"                           \
        : : : "rax", "rdx", "cc", "memory")
#else
#define IRGRIND_PLAIN_REQUEST_(code)                   \
    __asm__ __volatile__(IRGRIND_ARGUMENTS_(code)      \
        "adrp x4, 4952b\nadd x4, x4, :lo12:4952b\n"    \
        __SPECIAL_INSTRUCTION_PREAMBLE                 \
        "orr x10, x10, x10"                            \
        : : : "x3", "x4", "cc", "memory")
#endif
/* clang-format on */
#else
#define IRGRIND_PLAIN_REQUEST_(code) VALGRIND_DO_CLIENT_REQUEST_STMT(code, 0, 0, 0, 0, 0)
#endif

#ifdef __cplusplus
namespace irgrind
{

/* A scope that lasts as long as the object does. */
class Scope
{
  public:
    explicit Scope(const char *name)
    {
        IRGRIND_SCOPE_BEGIN(name);
    }

    ~Scope()
    {
        IRGRIND_SCOPE_END;
    }

  private:
    Scope(const Scope &);
    Scope &operator=(const Scope &);
};

} /* namespace irgrind */

/* A scope that lasts to the end of the enclosing block. */
#define IRGRIND_SCOPE(name) const ::irgrind::Scope IRGRIND_JOIN_(irgrind_scope_, __LINE__)(name)
#endif

#endif
