#include <stdio.h>
#include <stdlib.h>

enum { POSTS = 4 };

__attribute__((noinline)) double wire_length(const double *post) {
    double length = 0;
    for (int i = 0; i < POSTS; i++)
        length += post[i + 1] - post[i];
    return length;
}

__attribute__((noinline)) double total(const double *part) {
    return part[0] + part[1] + part[2] + part[3];
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    double heights[POSTS], posts[POSTS], depths[2 * POSTS] = {0};
    for (int i = 0; i < POSTS; i++) {
        posts[i] = i * atof(argv[1]);
        heights[i] = 11.25 + i;
        depths[i] = 30.5 + i;
    }
    printf("wire %.2f m, timber %.2f m\n", wire_length(posts), total(heights) + total(depths));
}
