/* What an orchard's harvest is worth. With -ffast-math, the compiler may regroup the arithmetic. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static float harvest_value(float apples, float pears, float price) {
    return apples * price + pears * price;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s KG_OF_APPLES KG_OF_PEARS PRICE_PER_KG\n", argv[0]);
        return 2;
    }
    float apples = strtof(argv[1], NULL), pears = strtof(argv[2], NULL), price = strtof(argv[3], NULL);
    printf("picked %.1f kg\n", apples + pears);
    printf("worth %.9g\n", harvest_value(apples, pears, price));
    return 0;
}
