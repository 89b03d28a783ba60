#include "cli/options.h"
#include "results/results.h"

enum { DEFAULT_TIMEOUT = 120, MOST_TIMEOUT = 1000000 };

/* X(enumerator, word, name of its value or "", help) */
/* clang-format off */
#define OPTIONS(X)                                                                                                     \
    X(A, "-a", "COMPILER", "how to build side A, such as 'gcc -O2'; may hold its own -Ds and sources")                 \
    X(B, "-b", "COMPILER", "likewise for side B")                                                                      \
    X(RUN_A, "--run-a", "COMMAND", "how to run A, with {} for its command: 'env OMP_NUM_THREADS=1 {}'")                \
    X(RUN_B, "--run-b", "COMMAND", "likewise for B")                                                                   \
    X(COMPARE, "--compare", "FILE", "also compare this file; FILE:text, FILE:float or FILE:double says what it holds") \
    X(TOLERANCE, "--tolerance", "BOUND", "numbers this close are equal: 4ulp, 1e-9rel, 1e-12abs, or several")          \
    X(IGNORE, "--ignore", "REGEX", "leave out the lines that match")                                                   \
    X(TIMEOUT, "--timeout", "SECONDS", "the time that one run may take (120; a traced run gets ten times that)")       \
    X(IN_PLACE, "--in-place", "", "run in this folder, one side at a time, and not in private copies")                 \
    X(RESET, "--reset", "COMMAND", "run this before each run, to restore the starting files")                          \
    X(JSON, "--json", "", "print the report as JSON")                                                                  \
    X(DUMP, "--dump", "STAGE", "print a stage's work to standard error: outputs, trace, graph or pairing")             \
    X(KEEP, "--keep", "", "keep the builds and copies, and work in one process, for a debugger")                       \
    X(HELP, "--help", "", "print this help")                                                                           \
    X(VERSION, "--version", "", "print the version")

typedef enum {
#define X(id, word, value, help) OPTION_##id,
    OPTIONS(X)
#undef X
    OPTION_NONE
} Option;
/* clang-format on */

static const struct {
    const char *word, *value, *help;
} table[] = {
#define X(id, word, value, help) {word, value, help},
    OPTIONS(X)
#undef X
};

#define USAGE_ERROR(error, ...) (g_set_error(error, ABWHY_ERROR, ABWHY_ERROR_USAGE, __VA_ARGS__), false)

void options_print_help(FILE *out) {
    fputs("abwhy says why two builds of a program print different numbers.\n\n"
          "Usage:\n"
          "  abwhy results -a COMPILER -b COMPILER SOURCES... [-- ARGUMENTS...]\n"
          "  abwhy results COMMAND_A COMMAND_B\n\n"
          "Examples:\n"
          "  abwhy results -a 'gcc -O2' -b 'gcc -O2 -mfma' main.c solver.c -lm -- input.txt\n"
          "  abwhy results './old input' 'THREADS=4 ./new input' --compare out.dat\n\n"
          "Options:\n",
          out);
    for (Option option = 0; option < OPTION_NONE; option++) {
        g_autofree char *usage = g_strjoin(" ", table[option].word, table[option].value, NULL);
        fprintf(out, "  %-19s %s\n", usage, table[option].help);
    }
    fputs("\nWith -a and -b, every other word before `--` goes to both compilers.\n"
          "--compare, --tolerance, --ignore and --dump may be repeated.\n"
          "Exit status: 0 same, 1 differ, 2 trouble, 3 unstable or unknown.\n",
          out);
}

/* FILE, or FILE:FORMAT, or FILE:FORMAT+HEADER. Any other colon is part of the name. */
static void add_compared(Plan *plan, const char *value) {
    g_autoptr(GRegex) pattern = g_regex_new("^(.+):(?:text|(float|double)(?:\\+(\\d{1,9}))?)$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    ComparedFile file = {NULL, {FORMAT_DETECT, 0}};
    if (g_regex_match(pattern, value, 0, &match)) {
        g_autofree char *type = g_match_info_fetch(match, 2), *header = g_match_info_fetch(match, 3);
        file.layout.format = !type ? FORMAT_TEXT : *type == 'f' ? FORMAT_FLOAT : FORMAT_DOUBLE;
        file.layout.header = header ? strtoul(header, NULL, 10) : 0;
    }
    file.path = file.layout.format == FORMAT_DETECT ? g_strdup(value) : g_match_info_fetch(match, 1);
    g_array_append_val(plan->compared, file);
}

static bool add_ignored(Rules *rules, const char *value, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    GRegex *pattern = g_regex_new(valid, 0, 0, error);
    if (pattern)
        g_ptr_array_add(rules->ignored, pattern);
    return pattern != NULL;
}

static bool set_timeout(Plan *plan, const char *value, GError **error) {
    char *end = NULL;
    plan->timeout = g_ascii_strtod(value, &end);
    return (!*end && plan->timeout > 0 && plan->timeout <= MOST_TIMEOUT) ||
           USAGE_ERROR(error, "`%s` is not a number of seconds above 0 and up to %d", value, MOST_TIMEOUT);
}

static bool add_dump(Options *options, const char *value, GError **error) {
    static const struct {
        const char *name;
        Dump bit;
    } stages[] = {{"outputs", DUMP_OUTPUTS}, {"trace", DUMP_TRACE}, {"graph", DUMP_GRAPH}, {"pairing", DUMP_PAIRING}};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        if (g_str_equal(value, stages[i].name)) {
            options->dumps |= stages[i].bit;
            return true;
        }
    return USAGE_ERROR(error, "there is no stage `%s`\nhelp: the stages are outputs, trace, graph and pairing", value);
}

static bool set_once(const char **setting, const char *value, GError **error) {
    if (*setting)
        return USAGE_ERROR(error, "given twice, as `%s` and as `%s`", *setting, value);
    *setting = value;
    return true;
}

static bool apply_value(Options *options, Option option, const char *value, GError **error) {
    Plan *plan = &options->plan;
    switch (option) {
    case OPTION_A:
    case OPTION_B:
        if (*value == '-')
            return USAGE_ERROR(error, "`%s` names no compiler\nhelp: write, for example, 'gcc %s'", value, value);
        return set_once(&plan->compiler[option == OPTION_B], value, error);
    case OPTION_RUN_A:
    case OPTION_RUN_B:
        if (!strstr(value, "{}"))
            return USAGE_ERROR(error, "`%s` has no {} for the side's command\nhelp: write '%s {}'", value, value);
        return set_once(&plan->runner[option == OPTION_RUN_B], value, error);
    case OPTION_RESET:
        return set_once(&plan->reset, value, error);
    case OPTION_COMPARE:
        add_compared(plan, value);
        return true;
    case OPTION_TOLERANCE:
        return tolerance_parse(&options->rules.tolerance, value, error);
    case OPTION_IGNORE:
        return add_ignored(&options->rules, value, error);
    case OPTION_TIMEOUT:
        return set_timeout(plan, value, error);
    default:
        return add_dump(options, value, error);
    }
}

static void apply_switch(Options *options, Option option) {
    options->plan.in_place |= option == OPTION_IN_PLACE;
    options->json |= option == OPTION_JSON;
    options->keep |= option == OPTION_KEEP;
    if (option == OPTION_HELP || option == OPTION_VERSION)
        options->action = option == OPTION_HELP ? ACTION_HELP : ACTION_VERSION;
}

/* Sets `value` if the word is --option=value. */
static Option find_option(const char *word, const char **value) {
    for (Option option = 0; option < OPTION_NONE; option++) {
        if (!g_str_has_prefix(word, table[option].word))
            continue;
        const char *rest = word + strlen(table[option].word);
        *value = *rest == '=' && word[1] == '-' && *table[option].value ? rest + 1 : NULL;
        if (!*rest || *value)
            return option;
    }
    return g_str_equal(word, "-h") ? OPTION_HELP : OPTION_NONE;
}

/* Leaves the words that are not abwhy's in the plan's `compiler_words`. */
static bool read_words(Options *options, char **words, GError **error) {
    for (; *words && !g_str_equal(*words, "--"); words++) {
        const char *value = NULL;
        Option option = find_option(*words, &value);
        if (option == OPTION_NONE) {
            g_ptr_array_add(options->plan.compiler_words, *words);
        } else if (!*table[option].value) {
            apply_switch(options, option);
        } else if (!(value = value ? value : *++words) || !*value) {
            return USAGE_ERROR(error, "%s needs a %s", table[option].word, table[option].value);
        } else if (!apply_value(options, option, value, error)) {
            g_prefix_error(error, "%s: ", table[option].word);
            return false;
        }
    }
    while (*words && *++words)
        g_ptr_array_add(options->plan.arguments, *words);
    return true;
}

static bool take_commands(Plan *plan, GError **error) {
    GPtrArray *words = plan->compiler_words;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (*word == '-')
            return USAGE_ERROR(
                error, "there is no option `%s`\nhelp: a compiler's flags need -a and -b; see `abwhy --help`", word);
        if (!word[strspn(word, " \t\n")])
            return USAGE_ERROR(error, "a command is empty");
    }
    if (words->len != SIDES)
        return USAGE_ERROR(error,
                           "two commands are needed, but %u %s given\n"
                           "help: quote each one, as in `abwhy results './old input' './new input'`, or give -a and -b",
                           words->len, words->len == 1 ? "was" : "were");
    for (int side = 0; side < SIDES; side++)
        plan->command[side] = g_ptr_array_steal_index(words, 0);
    return true;
}

/* Takes the command's name, and then the sides, from the words that were no options. */
static bool read_question(Plan *plan, GError **error) {
    const char *name = plan->compiler_words->len ? g_ptr_array_steal_index(plan->compiler_words, 0) : NULL;
    if (!name)
        return USAGE_ERROR(error, "nothing was asked\nhelp: try `abwhy results ./old ./new`, or see `abwhy --help`");
    if (!g_str_equal(name, "results"))
        return USAGE_ERROR(error, "there is no command `%s`\nhelp: try `abwhy results`, or see `abwhy --help`", name);
    if (!plan->compiler[SIDE_A] != !plan->compiler[SIDE_B])
        return USAGE_ERROR(error, "-%c is missing: both sides need a compiler", plan->compiler[SIDE_A] ? 'b' : 'a');
    if (g_ptr_array_find_with_equal_func(plan->compiler_words, "-o", g_str_equal, NULL) && plan->compiler[SIDE_A])
        return USAGE_ERROR(error, "-o cannot be given, for abwhy puts each side's program in a folder of its own");
    return plan->compiler[SIDE_A] || take_commands(plan, error);
}

static void clear_compared(void *data) {
    g_free(((ComparedFile *)data)->path);
}

Options *options_parse(char **words, GError **error) {
    g_autoptr(Options) options = g_new(Options, 1);
    *options = (Options){
        .plan = {.compiler_words = g_ptr_array_new(),
                 .arguments = g_ptr_array_new(),
                 .compared = g_array_new(false, false, sizeof(ComparedFile)),
                 .timeout = DEFAULT_TIMEOUT},
        .rules = {.ignored = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref)},
    };
    g_array_set_clear_func(options->plan.compared, clear_compared);
    if (!read_words(options, words, error) ||
        (options->action == ACTION_RESULTS && !read_question(&options->plan, error)))
        return NULL;
    return g_steal_pointer(&options);
}

void options_free(Options *options) {
    g_ptr_array_unref(options->plan.compiler_words);
    g_ptr_array_unref(options->plan.arguments);
    g_array_unref(options->plan.compared);
    g_ptr_array_unref(options->rules.ignored);
    g_free(options);
}
