#include "work.h"

#include <gtest/gtest.h>
#include <thread>

TEST(Work, Sum)
{
    checksum(checksum_rounds);
}

struct Prepared : testing::TestWithParam<int> {
    void SetUp() override
    {
        set_up(100000);
    }
};

TEST_P(Prepared, Scan)
{
    scan(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Sizes, Prepared, testing::Values(1000, 3000));

TEST(Work, DISABLED_Never)
{
    FAIL();
}

TEST(Work, Skips)
{
    GTEST_SKIP();
}

TEST(Threads, Joined)
{
    std::thread(checksum, 1000).join();
}

TEST(Threads, Detached)
{
    std::thread(checksum, 1000).detach();
}

TEST(Faults, Fails)
{
    FAIL() << "no input";
}
