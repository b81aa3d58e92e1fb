// A hash table, filled from std::random_device by asynchronous tasks.
#include <cstdio>
#include <future>
#include <random>
#include <string>
#include <unordered_set>

static std::size_t distinct_words()
{
    std::mt19937 generator(std::random_device{}());
    std::unordered_set<std::string> seen;
    for (int i = 0; i < 5000; i++)
        seen.insert(std::to_string(generator() % 4000));
    return seen.size();
}

int main()
{
    auto other = std::async(std::launch::async, distinct_words);
    const std::size_t own = distinct_words();
    std::printf("%zu\n", own + other.get());
}
