/* Hands ROUNDS rounds of spinning to a thread that is already waiting. */
#include "spin.h"

#include <pthread.h>

#ifndef ROUNDS
#define ROUNDS 1
#endif

SPINNER(work);

static pthread_barrier_t barrier;

static void *serve(void *unused)
{
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    work(ROUNDS);
    pthread_barrier_wait(&barrier);
    return unused;
}

__attribute__((noinline)) void hand_over(void)
{
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
}

int main(void)
{
    pthread_t thread;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, serve, NULL);
    pthread_barrier_wait(&barrier);
    hand_over();
    return pthread_join(thread, NULL);
}
