/* options.h: the command line. abwhy's own options are whole words; other words before `--` are the two commands, or
 * go to both compilers. (GOption would take -lm for -l -m, and -ansi for -a.) */
#pragma once
#include "outputs/compare.h"
#include "side/plan.h"
#include <stdio.h>

#define ABWHY_VERSION "0.1.0"

typedef enum { ACTION_RESULTS, ACTION_HELP, ACTION_VERSION } Action;

typedef struct {
    Action action;
    Plan plan;
    Rules rules;
    unsigned dumps; /* Dump bits */
    bool json, keep;
} Options;

/* `words` follow the program's name, end in NULL, and are borrowed. */
Options *options_parse(char **words, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

void options_print_help(FILE *out);
