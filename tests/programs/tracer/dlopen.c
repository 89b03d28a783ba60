/* Libraries come and go, and one may take the addresses of another. */
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
    for (int i = 0; i < 3; i++) {
        void *library = dlopen("libm.so.6", RTLD_NOW);
        assert(library);
        printf("%a\n", ((double (*)(double))dlsym(library, "sin"))(i));
        assert(dlclose(library) == 0);
        library = dlopen("libresolv.so.2", RTLD_LAZY);
        assert(library);
        assert(((unsigned (*)(const char *))dlsym(library, "ns_get16"))("\1\2") == 0x102);
        assert(dlclose(library) == 0);
    }
}
