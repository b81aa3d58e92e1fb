// A map and a sort: run as a C++ program, and compiled as the input of cc1plus.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

int main(int argc, char **argv)
{
    const unsigned count = argc > 1 ? std::stoul(argv[1]) : 400000;
    std::map<std::string, unsigned> seen;
    for (unsigned i = 0; i < count; i++)
        seen["word" + std::to_string(i * 2654435761U % 50021)]++;

    std::vector<std::pair<std::string, unsigned>> words(seen.begin(), seen.end());
    std::sort(words.begin(), words.end(), [](const auto &a, const auto &b) {
        return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    std::printf("%zu %s\n", words.size(), words.front().first.c_str());
}
