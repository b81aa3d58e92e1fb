/* The variable CASES adds those that a test needs beyond the first three. */
#include "work.h"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

using benchmark::State;

static void sum(State &state)
{
    set_up(100000);
    for ([[maybe_unused]] auto _ : state)
        checksum(checksum_rounds);
}
BENCHMARK(sum);

static void paused(State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        scan(state.range(0));
        state.PauseTiming();
        set_up(100000);
        state.ResumeTiming();
        scan(state.range(0));
    }
}
BENCHMARK(paused)->Arg(1000)->Arg(3000);

static void plain(State &state)
{
    for ([[maybe_unused]] auto _ : state)
        scan(5000);
}

static void allocates(State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        void *volatile block = malloc(5000);
        free(block);
    }
}

static void fragments(State &state)
{
    void *blocks[200] = {};
    for ([[maybe_unused]] auto _ : state)
        for (size_t i = 0; i < 200; i++)
            blocks[i] = malloc(1100 + 16 * i);
    for (size_t i = 0; i < 200; i += 2)
        free(blocks[i]);
}

static sem_t asked, answered;

static void *serve(void *)
{
    while (sem_wait(&asked) == 0) {
        scan(50000);
        sem_post(&answered);
    }
    return nullptr;
}

static void pooled(State &state)
{
    static pthread_t worker;
    if (!worker)
        pthread_create(&worker, nullptr, serve, nullptr);
    for ([[maybe_unused]] auto _ : state) {
        sem_post(&asked);
        sem_wait(&answered);
    }
}

static void forks(State &state)
{
    for ([[maybe_unused]] auto _ : state) {
        if (!fork()) {
            scan(500000);
            _exit(0);
        }
        wait(nullptr);
    }
}

int main(int argc, char **argv)
{
    using benchmark::RegisterBenchmark;
    const char *const more = getenv("CASES") ? getenv("CASES") : "";
    if (strstr(more, "shapes")) {
        RegisterBenchmark("fixed", plain)->Iterations(7);
        RegisterBenchmark("timed", plain)->MinTime(0.0002);
        RegisterBenchmark("shared", plain)->Threads(2);
        RegisterBenchmark("odd<a[1]> (x|y)", plain);
        RegisterBenchmark("pooled", pooled);
        RegisterBenchmark("summed", plain)->Repetitions(3)->ReportAggregatesOnly();
        RegisterBenchmark("hidden", sum)->Iterations(100)->Repetitions(2)->ReportAggregatesOnly();
        RegisterBenchmark("forks", forks);
    }
    if (strstr(more, "heap")) {
        RegisterBenchmark("fragments", fragments);
        RegisterBenchmark("allocates", allocates);
    }
    if (strstr(more, "faults")) {
        RegisterBenchmark("refuses", [](State &state) { state.SkipWithError("no input"); });
        RegisterBenchmark("aborts", [](State &) { abort(); });
        RegisterBenchmark("twin", plain);
        RegisterBenchmark("twin", plain);
    }
    puts("A banner");
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
