/* Opens, calls and closes each library in turn, and prints where it was. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *const library = dlopen(argv[i], RTLD_NOW);
        void *const enter = library ? dlsym(library, "enter") : NULL;
        if (!enter)
            return 2;
        printf("%p\n", enter);
        ((void (*)(long))enter)(100L * i);
        dlclose(library);
    }
    return 0;
}
