/* gcc calls a nested function through code on the stack, as gfortran does for contained procedures. */
#include <assert.h>

static __attribute__((noipa)) int apply(int (*function)(int), int x) {
    return function(x);
}

static __attribute__((noipa)) int add(int a, int b) {
    int plus_a(int x) {
        return x + a;
    }
    return apply(plus_a, b);
}

int main(void) {
    for (int i = 0; i < 5; i++)
        assert(add(i, 10) == i + 10);
}
