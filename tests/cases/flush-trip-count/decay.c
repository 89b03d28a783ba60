#include <stdio.h>
#include <stdlib.h>
#include <xmmintrin.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
#ifdef FLUSH
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    float activity = atof(argv[1]);
    int half_lives = 0;
    while (activity > 0) {
        activity *= 0.5f;
        half_lives++;
    }
    printf("gone after %d half-lives\n", half_lives);
}
