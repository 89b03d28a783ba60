#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    int n = atoi(argv[1]), inside = 0;
    for (int i = 0; i <= n; i++) {
        for (int j = 0; j <= n; j++) {
            double x = (double)i / n, y = (double)j / n;
            if (1 - x * x >= y * y)
                inside++;
        }
    }
    printf("%d points\n", inside);
}
