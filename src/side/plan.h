/* plan.h: the two sides, as the user described them. */
#pragma once
#include "outputs/output.h"

/* A file that the program writes. */
typedef struct {
    char *path;
    Layout layout;
} ComparedFile;

/* Strings are borrowed from the command line. Either both compilers are given, or both commands. */
typedef struct {
    const char *compiler[SIDES]; /* shell text, such as "gcc -O2" */
    const char *command[SIDES];  /* shell text */
    const char *runner[SIDES];   /* shell text in which {} stands for the side's command; may be NULL */
    GPtrArray *compiler_words;   /* for both compilers */
    GPtrArray *arguments;        /* for both programs */
    GArray *compared;            /* of ComparedFile */
    const char *reset;           /* shell text to run before each run; may be NULL */
    bool in_place;
    double timeout; /* of a plain run, in seconds */
} Plan;

static inline const char *side_name(int side) {
    return side == SIDE_A ? "A" : "B";
}
