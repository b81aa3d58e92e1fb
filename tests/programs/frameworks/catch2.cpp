/* For Catch2 3, or 2 with -DCATCH_CONFIG_MAIN.
 * The tag [faults] selects a test that fails. */
#include "work.h"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#endif

TEST_CASE("sums, <odd> & \"[quoted]\" *")
{
    set_up(100000);
    static bool is_first = true; /* the body runs again for each section */
    if (is_first)
        BENCHMARK("sum")
        {
            checksum(checksum_rounds);
        };
    is_first = false;
    SECTION("prepared")
    {
        BENCHMARK_ADVANCED("scan")(Catch::Benchmark::Chronometer meter)
        {
            set_up(100000);
            meter.measure([] { scan(3000); });
        };
    }
    SECTION("sizes")
    {
        const long size = GENERATE(10, 20);
        BENCHMARK("scan")
        {
            scan(size);
        };
    }
}

TEST_CASE("small")
{
    BENCHMARK("scan")
    {
        scan(10);
    };
}

TEST_CASE("no benchmark")
{
    REQUIRE(checksum_rounds > 0);
}

TEST_CASE("fails", "[.faults]")
{
    BENCHMARK("throws")
    {
        throw 1;
    };
}
