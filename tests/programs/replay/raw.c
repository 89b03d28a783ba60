/* Writes an array of floats as it is in memory. */
#include "show.h"

int main(void) {
    float values[] = {two + three, seven - two, two / three};
    fwrite(values, sizeof values, 1, stdout);
}
