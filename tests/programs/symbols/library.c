/* A library with an internal function between two exported ones, and assembly that states no size. */
__asm__(".text\n"
        ".globl handwritten\n"
        "handwritten: nop; nop; ret\n");

static __attribute__((noinline)) double internal(double x) {
    return x / 3;
}

double exported(double x) {
    return internal(x) + 1;
}

extern double __exported_alias(double x) __attribute__((alias("exported")));

static void *choose(void) {
    return exported;
}

double chosen(double x) __attribute__((ifunc("choose")));

const char motto[] = "a constant to look for";
char scribble[] = "a variable to overlook";
