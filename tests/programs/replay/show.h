/* The programs here print pairs of words: the expression that the replay must find, and the number that has it.
 * Operands of commutative operations are sorted, and changes of width are left out. "-" expects no node. */
#pragma once
#include <stdio.h>

#define SHOW(expected, value) printf(expected " %.17g\n", (double)(value))
#define SHOW_INT(expected, value) printf(expected " %d\n", (int)(value))
#define OUT_OF_LINE __attribute__((noinline))

static volatile double two = 2, three = 3, seven = 7;
