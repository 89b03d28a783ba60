#include <stdio.h>

int main(void) {
    for (double residual; scanf("%lf", &residual) == 1;)
        printf("%.14f ppm\n", residual * 5e5);
}
