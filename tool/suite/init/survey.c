#include "suite/init/survey.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "suite/init/build_files.h"

#include <stdlib.h>

typedef struct {
    ProjectFiles files;
    Survey survey;
} Surveyor;

/* What marks a file: one of the globs for its name, and all of the strings in its text. */
typedef struct {
    const char *globs; /* separated by spaces */
    const char *strings[2];
} Marks;

static StrVec find_files(Surveyor *surveyor, Marks marks)
{
    StrVec globs = {0}, found = {0};
    strvec_split(&globs, marks.globs, " ");
    VEC_EACH (path, &surveyor->files.paths) {
        bool matches = false;
        VEC_EACH (glob, &globs)
            matches = matches || glob_match(*glob, basename(*path));
        const char *const text = matches ? project_files_text(&surveyor->files, *path) : "";
        for (size_t i = 0; i < COUNT_OF(marks.strings) && marks.strings[i]; i++)
            matches = matches && strstr(text, marks.strings[i]);
        if (matches)
            strvec_add(&found, "%s", *path);
    }
    strvec_free(&globs);
    return found;
}

static bool has_file(Surveyor *surveyor, Marks marks)
{
    StrVec found = find_files(surveyor, marks);
    const bool has_any = found.count > 0;
    strvec_free(&found);
    return has_any;
}

static bool has_at_top(const Surveyor *surveyor, const char *name)
{
    return file_is_in(surveyor->files.folder, name);
}

static bool is_taken(const Survey *survey, const char *name)
{
    VEC_EACH (other, &survey->benchmarks)
        if (strcmp(other->name, name) == 0)
            return true;
    return false;
}

/* It is named after the file at `path`, and its command is `words`, split at spaces. */
static Proposal *propose(Surveyor *surveyor, const char *path, const char *harness,
                         const char *words)
{
    Survey *const survey = &surveyor->survey;
    const int length = (int)strcspn(basename(path), ".");
    Proposal proposal = {mem_strndup(basename(path), (size_t)length), .harness = harness};
    for (unsigned number = 2; is_taken(survey, proposal.name); number++) {
        free(proposal.name);
        proposal.name = mem_printf("%.*s-%u", length, basename(path), number);
    }
    strvec_split(&proposal.command, words, " ");
    VEC_PUSH(&survey->benchmarks, proposal);
    return &survey->benchmarks.items[survey->benchmarks.count - 1];
}

/* ---- Go and Rust, whose harnesses run the build ---- */

static bool is_below(const char *folder, const char *path)
{
    return strcmp(folder, ".") == 0 || path_within(folder, path);
}

/* The folder of the innermost module that holds `path`, for free(); or NULL. */
static char *module_of(const StrVec *manifests, const char *path)
{
    for (size_t i = manifests->count; i-- > 0;) {
        char *const folder = path_parent(manifests->items[i]);
        if (is_below(folder, path))
            return folder;
        free(folder);
    }
    return NULL;
}

static void survey_go(Surveyor *surveyor)
{
    StrVec sources = find_files(surveyor, (Marks){"*_test.go", {"\nfunc Benchmark"}});
    StrVec manifests = find_files(surveyor, (Marks){"go.mod", {0}}), modules = {0};
    VEC_EACH (source, &sources) {
        char *const module = module_of(&manifests, *source);
        if (module)
            strvec_add_once(&modules, module);
        free(module);
    }
    VEC_EACH (module, &modules) {
        const bool is_top = strcmp(*module, ".") == 0;
        propose(surveyor, is_top ? "go" : *module, "go", "go test -bench=. ./...")->cwd =
            is_top ? NULL : mem_strdup(*module);
    }
    strvec_free(&modules);
    strvec_free(&manifests);
    strvec_free(&sources);
}

static void survey_rust(Surveyor *surveyor)
{
    if (!has_at_top(surveyor, "Cargo.toml"))
        return;
    const char *const command =
        strstr(project_files_text(&surveyor->files, "Cargo.toml"), "[workspace]")
            ? "cargo bench --workspace"
            : "cargo bench";
    const bool has_libtest = has_file(surveyor, (Marks){"*.rs", {"#[bench]"}});
    /* Only this lets a stable compiler build #[bench]. */
    const char *const env =
        has_libtest && !has_file(surveyor, (Marks){"rust-toolchain*", {"nightly"}})
            ? "RUSTC_BOOTSTRAP: 1"
            : NULL;
    if (has_file(surveyor, (Marks){"*.rs", {"criterion_main!"}}))
        propose(surveyor, "criterion", "criterion", command)->env = env;
    if (has_libtest)
        propose(surveyor, "libtest", "libtest", command)->env = env;
}

/* ---- Python and JavaScript ---- */

static void survey_python(Surveyor *surveyor)
{
    static const char *const uses[] = {"benchmark(", "benchmark.pedantic(", "@benchmark",
                                       "mark.benchmark"};
    StrVec sources = {0};
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        StrVec found =
            find_files(surveyor, (Marks){"test*.py *_test.py bench*.py", {"def test", uses[i]}});
        VEC_EACH (path, &found)
            strvec_add_once(&sources, *path);
        strvec_free(&found);
    }
    if (!sources.count)
        return;
    const char *const manifests =
        "pyproject.toml setup.cfg setup.py *requirements*.txt Pipfile tox.ini";
    const bool is_codspeed = has_file(surveyor, (Marks){manifests, {"pytest-codspeed"}});
    char *const words = mem_printf("%spython3 -m pytest%s",
                                   has_at_top(surveyor, ".venv/bin/python3")  ? ".venv/bin/"
                                   : has_at_top(surveyor, "venv/bin/python3") ? "venv/bin/"
                                                                              : "",
                                   is_codspeed ? " --codspeed" : "");
    /* pytest would pass over a file called bench*.py, and import all the other tests. */
    strvec_extend(&propose(surveyor, "pytest", is_codspeed ? "codspeed" : "pytest", words)->command,
                  &sources);
    free(words);
    strvec_free(&sources);
}

static void survey_javascript(Surveyor *surveyor)
{
    const size_t before = surveyor->survey.benchmarks.count;
    if (has_file(surveyor, (Marks){"*.bench.* *.benchmark.*", {"vitest"}}))
        propose(surveyor, "vitest", "vitest", "npx vitest bench");
    StrVec sources = find_files(surveyor, (Marks){"*.js *.mjs *.cjs", {"tinybench", "new Bench"}});
    VEC_EACH (source, &sources) {
        const bool is_codspeed =
            strstr(project_files_text(&surveyor->files, *source), "@codspeed/");
        Proposal *const proposal =
            propose(surveyor, *source, is_codspeed ? "codspeed" : "tinybench", "node");
        strvec_add(&proposal->command, "%s", *source);
    }
    strvec_free(&sources);
    if (surveyor->survey.benchmarks.count > before && has_at_top(surveyor, "package.json"))
        strvec_add(&surveyor->survey.build, "%s",
                   has_at_top(surveyor, "package-lock.json") ? "npm ci"
                   : has_at_top(surveyor, "pnpm-lock.yaml")  ? "pnpm install --frozen-lockfile"
                   : has_at_top(surveyor, "yarn.lock")       ? "yarn install"
                                                             : "npm install");
}

/* ---- C++ ---- */

#define CXX_SOURCES "*.cpp *.cc *.cxx"

typedef struct {
    StrVec paths, targets;
    bool has_guess;
} Programs;

static void propose_programs(Surveyor *surveyor, const char *harness, Marks marks,
                             Programs *programs)
{
    StrVec sources = find_files(surveyor, marks);
    VEC_EACH (source, &sources) {
        const Program program = build_files_program(&surveyor->files, *source);
        if (!strvec_contains(&programs->paths, program.path)) {
            Proposal *const proposal = propose(surveyor, program.path, harness, "");
            strvec_add(&proposal->command, "%s", program.path);
            /* Catch2's own tag for benchmarks hides them. */
            if (strcmp(harness, "catch2") == 0 &&
                has_file(surveyor, (Marks){CXX_SOURCES, {"[!benchmark]"}}))
                strvec_add(&proposal->command, "[!benchmark],~[.]");
            proposal->is_guess = program.is_guess;
            programs->has_guess |= program.is_guess;
            strvec_add(&programs->paths, "%s", program.path);
            strvec_add_once(&programs->targets, program.target);
        }
        free(program.target);
        free(program.path);
    }
    strvec_free(&sources);
}

static void survey_cxx(Surveyor *surveyor)
{
    Programs programs = {0};
    propose_programs(surveyor, "google-benchmark",
                     (Marks){CXX_SOURCES, {"benchmark::State", "BENCHMARK"}}, &programs);
    propose_programs(surveyor, "google-benchmark", (Marks){CXX_SOURCES, {"BENCHMARK_MAIN()"}},
                     &programs);
    propose_programs(surveyor, "catch2", (Marks){CXX_SOURCES, {"catch", "BENCHMARK(\""}},
                     &programs);
    propose_programs(surveyor, "catch2", (Marks){CXX_SOURCES, {"catch", "BENCHMARK_ADVANCED("}},
                     &programs);
    /* Tests stand in for benchmarks only where there are none. */
    const bool for_tests = !surveyor->survey.benchmarks.count;
    if (for_tests)
        propose_programs(surveyor, "gtest", (Marks){CXX_SOURCES, {"gtest/gtest.h", "TEST"}},
                         &programs);
    if (programs.has_guess)
        strvec_free(&programs.targets);
    char *const build = programs.paths.count
                            ? build_files_command(&surveyor->files, &programs.targets, for_tests)
                            : NULL;
    if (build)
        strvec_add(&surveyor->survey.build, "%s", build);
    free(build);
    strvec_free(&programs.paths);
    strvec_free(&programs.targets);
}

Survey survey_project(const char *folder)
{
    Surveyor surveyor = {.files = project_files_list(folder)};
    survey_go(&surveyor);
    survey_rust(&surveyor);
    survey_python(&surveyor);
    survey_javascript(&surveyor);
    survey_cxx(&surveyor);
    project_files_free(&surveyor.files);
    return surveyor.survey;
}

void survey_free(Survey *survey)
{
    VEC_EACH (proposal, &survey->benchmarks) {
        free(proposal->name);
        strvec_free(&proposal->command);
        free(proposal->cwd);
    }
    free(survey->benchmarks.items);
    strvec_free(&survey->build);
}
