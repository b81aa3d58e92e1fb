#include "diff/pairing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define FN(object_, file_, name_)                             \
    {                                                         \
        .object = (object_), .file = (file_), .name = (name_) \
    }
#define PAIR(base, candidate) \
    pairing_of_functions(base, COUNT_OF(base), candidate, COUNT_OF(candidate), NULL)

static void assert_made(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    free(made);
}

static void function_names_lose_what_varies(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"f.constprop.0.isra.12", "f"},
        {"f.part.0.cold", "f"},
        {"f.cold.3'2", "f"},
        {"f.llvm.1234567890123", "f"},
        {"g(int) [clone .isra.0] [clone .cold]", "g(int)"},
        {"core::fmt::write::h0123456789abcdef", "core::fmt::write"},
        {"std[e28293b1aa0f68bd]::rt::lang_start", "std::rt::lang_start"},
        {"fopen@@GLIBC_2.2.5", "fopen"},
        {"f'2'main", "f'main"},
        {"os.path.partition", "os.path.partition"},
        {"fmt.part", "fmt.part"},
        {"weather.colder", "weather.colder"},
        {"f<'a>(char [16])", "f<'a>(char [16])"},
        {"php@anonymous", "php@anonymous"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_made(normalize_function(cases[i][0], NULL), cases[i][1]);
}

static void paths_lose_what_varies(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/rustc/90b35a6239c3d8bdabc530a6a0816f7ff89a0aaf/library/a.rs", "/rustc//library/a.rs"},
        {"target/build/sys-c830707b8704d15b/out/a.c", "target/build/sys/out/a.c"},
        {"deps/bench-c830707b8704d15b", "deps/bench"},
        {"lib/libstd-c830707b8704d15b.so", "lib/libstd.so"},
        {"registry/serde-1.0.188/src/de.rs", "registry/serde/src/de.rs"},
        {"/lib/libz.so.1.2.13", "/lib/libz.so"},
        {"/lib/libc-2.31.so", "/lib/libc.so"},
        {"/lib/libpython3.11.so.1.0", "/lib/libpython.so"},
        {"./string/../sysdeps//x86_64/./strlen.S", "sysdeps/x86_64/strlen.S"},
        {"../../tls1.2.c", "../../tls1.2.c"},
        {"a/..", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_made(normalize_path(cases[i][0], NULL), cases[i][1]);
}

static void renames_apply_in_order(void **state)
{
    (void)state;
    Renames renames = {0};
    Error error;
    assert_true(renames_add(&renames, "^lc_[0-9_]+(.)=lc_\\1", &error));
    assert_true(renames_add(&renames, "operator\\==assign=", &error));
    assert_true(renames_add(&renames, "x*=", &error));
    assert_made(normalize_function("lc_0_41_Open lc_1_", &renames), "lc_Open lc_1_");
    assert_made(normalize_function("axxb::operator=", &renames), "ab::assign=");
    assert_false(renames_add(&renames, "no equals sign", &error));
    assert_false(renames_add(&renames, "=x", &error));
    assert_false(renames_add(&renames, "(=x", &error));
    assert_false(renames_add(&renames, "a=\\1", &error));
    assert_string_equal(error.message, "'a=\\1': the pattern has no group \\1");
    renames_free(&renames);
}

static void statics_of_one_name_stay_apart_across_checkouts(void **state)
{
    (void)state;
    const Function base[] = {FN("/x/old", "/x/util.c", "f"), FN("/x/old", "/x/lib/util.c", "f"),
                             FN("/x/old", "/x/gone.c", "g")};
    const Function candidate[] = {FN("/y/z/new", "/y/z/lib/util.c", "f.isra.0"),
                                  FN("/y/z/new", "/y/z/util.c", "f"),
                                  FN("/y/z/new", "/y/z/other.c", "g")};
    Pairing pairing = PAIR(base, candidate);
    assert_int_equal(pairing.functions.count, 4);
    assert_int_equal(pairing.ids[SIDE_BASE][0], pairing.ids[SIDE_CANDIDATE][1]);
    assert_int_equal(pairing.ids[SIDE_BASE][1], pairing.ids[SIDE_CANDIDATE][0]);
    assert_string_equal(pairing.functions.items[pairing.ids[SIDE_BASE][0]].file, "/y/z/util.c");
    pairing_free(&pairing);
}

static void an_inlined_first_instruction_does_not_split_a_function(void **state)
{
    (void)state;
    const Function base[] = {FN("app", "a.c", "f"), FN("app", "assert.h", "f.cold"),
                             FN("app", "???", "g"), FN("app", "src/lib.rs", "app::h")};
    const Function candidate[] = {FN("app", "list.h", "f"), FN("app", "b.c", "g"),
                                  FN("app", "core/ptr.rs", "app::h")};
    Pairing pairing = PAIR(base, candidate);
    assert_int_equal(pairing.ids[SIDE_BASE][1], pairing.ids[SIDE_CANDIDATE][0]);
    assert_int_equal(pairing.functions.count, 3);
    pairing_free(&pairing);
}

static void libraries_keep_their_own_functions(void **state)
{
    (void)state;
    const Function base[] = {FN("/lib/libc-2.31.so", "???", "strlen"),
                             FN("/lib/ld-2.31.so", "???", "strlen")};
    const Function candidate[] = {FN("/usr/lib/ld-2.32.so", "???", "strlen"),
                                  FN("/usr/lib/libc.so.6", "???", "strlen")};
    Pairing pairing = PAIR(base, candidate);
    assert_int_equal(pairing.functions.count, 2);
    assert_int_equal(pairing.ids[SIDE_BASE][0], pairing.ids[SIDE_CANDIDATE][1]);
    pairing_free(&pairing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(function_names_lose_what_varies),
        cmocka_unit_test(paths_lose_what_varies),
        cmocka_unit_test(renames_apply_in_order),
        cmocka_unit_test(statics_of_one_name_stay_apart_across_checkouts),
        cmocka_unit_test(an_inlined_first_instruction_does_not_split_a_function),
        cmocka_unit_test(libraries_keep_their_own_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
