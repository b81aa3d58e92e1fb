// A library benchmark in gungraun's shape: the work is inside a function of a reserved name. It
// also starts a thread, which gets a file of its own.
#include <pthread.h>

namespace library
{
__attribute__((noinline)) long fibonacci(long n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
} // namespace library

// NOLINTNEXTLINE(bugprone-reserved-identifier)
namespace bench::__iai_callgrind_wrapper_mod
{
__attribute__((noinline)) void *run(void *size)
{
    return reinterpret_cast<void *>(library::fibonacci(reinterpret_cast<long>(size)));
}
} // namespace bench::__iai_callgrind_wrapper_mod

int main()
{
    using bench::__iai_callgrind_wrapper_mod::run;
    pthread_t thread;
    pthread_create(&thread, nullptr, run, reinterpret_cast<void *>(10));
    pthread_join(thread, nullptr);
    return run(reinterpret_cast<void *>(15)) != reinterpret_cast<void *>(610);
}
