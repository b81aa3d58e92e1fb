/* For Catch2 2 and 3. The variable CASES adds a test that fails. */
#include "work.h"

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

TEST_CASE("sums, <odd> & \"[quoted]\" *")
{
    set_up(100000);
    BENCHMARK("sum") { checksum(checksum_rounds); };
    SECTION("prepared")
    {
        BENCHMARK_ADVANCED("scan")(Catch::Benchmark::Chronometer meter)
        {
            set_up(100000);
            meter.measure([] { scan(3000); });
        };
    }
}

TEST_CASE("small")
{
    BENCHMARK("scan") { scan(10); };
}

TEST_CASE("no benchmark")
{
    REQUIRE(checksum_rounds > 0);
}

TEST_CASE("fails", "[.faults]")
{
    BENCHMARK("throws") { throw 1; };
}
