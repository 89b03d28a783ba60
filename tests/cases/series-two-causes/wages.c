#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) double per_day(double per_week) {
    return per_week / 7;
}

__attribute__((noinline)) double left_over(double income, double kept, double rent) {
    return income * kept - rent;
}

int main(int argc, char **argv) {
    for (int i = 1; i + 2 < argc; i += 3)
        printf("%.17g\n", left_over(per_day(atof(argv[i])), atof(argv[i + 1]), atof(argv[i + 2])));
}
