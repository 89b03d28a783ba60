#include "results/noise.h"
#include "explain/explain.h"

/* To ask the trace about a result may take a pass over the whole graph, so such questions have a budget, in nodes.
 * Once it is spent, only tokens whose line reads like a timer are asked about, on a budget of their own. */
enum { NODE_BUDGET = 2000000, LEAST_QUESTION_COST = 10000, MOST_SKIMMED = 4000 };

typedef enum { BETWEEN_SIDES, WITHIN_SIDE, GUESSING } Occasion;

typedef struct {
    const Run *run[SIDES];
    Occasion occasion;
    uint64_t spent, spent_on_timers;
    int skimmed;
    bool has_marked;
    GRegex *pointer, *timestamp, *hash, *timer;
} Judge;

/* One token, with what is known of it. */
typedef struct {
    const Token *token;
    const Stream *stream;
    const Recording *recording; /* may be NULL */
} Suspect;

static bool matches(const GRegex *pattern, char *owned_text) {
    g_autofree char *text = owned_text;
    return g_regex_match(pattern, text, 0, NULL);
}

static bool text_matches(const GRegex *pattern, const Suspect *suspect) {
    return suspect->token->kind != TOKEN_ABSENT && matches(pattern, stream_token_text(suspect->stream, suspect->token));
}

static bool is_raw(const Token *token) {
    return token->kind == TOKEN_RAW_FLOAT || token->kind == TOKEN_RAW_DOUBLE;
}

static bool is_hexadecimal(const Token *token) {
    return token->kind == TOKEN_INTEGER && token->resolution == 0;
}

static bool reads_like_timer(const Judge *judge, const Suspect *suspect) {
    return !is_raw(suspect->token) && matches(judge->timer, stream_line_at(suspect->stream, suspect->token->offset));
}

static bool is_from_clock(Judge *judge, const Suspect *suspect) {
    if (!suspect->recording || suspect->token->kind == TOKEN_ABSENT)
        return false;
    uint64_t *spent = judge->spent < NODE_BUDGET ? &judge->spent : &judge->spent_on_timers;
    if (spent == &judge->spent_on_timers &&
        (*spent >= NODE_BUDGET || judge->skimmed++ >= MOST_SKIMMED || !reads_like_timer(judge, suspect)))
        return false;
    bool is_noise = explain_is_noise(suspect->recording, suspect->token);
    *spent += is_noise ? 0 : MAX(suspect->recording->graph->count, LEAST_QUESTION_COST);
    return is_noise;
}

/* A checksum of the results looks just like a random name or an address. */
static bool is_computed(const Judge *judge, const Suspect *suspect) {
    if (!suspect->recording || !text_matches(judge->hash, suspect))
        return false;
    Printed printed = recording_find_printed(suspect->recording, suspect->token);
    return printed.followed && printed.node;
}

static bool is_quantity(const Judge *judge, const Suspect *suspect) {
    return token_is_number(suspect->token) && !(is_hexadecimal(suspect->token) && text_matches(judge->hash, suspect));
}

static bool varies_as_noise(const Judge *judge, const Suspect *a, const Suspect *b) {
    if (a->token->kind == TOKEN_WORD && text_matches(judge->timestamp, a) && text_matches(judge->timestamp, b))
        return true;
    if (judge->occasion != GUESSING && !a->recording && !b->recording)
        return false;
    if (!is_quantity(judge, a) && !is_quantity(judge, b))
        return !is_computed(judge, a) && !is_computed(judge, b);
    bool can_ask = (a->recording && token_is_number(a->token)) || (b->recording && token_is_number(b->token));
    return !can_ask && reads_like_timer(judge, token_is_number(a->token) ? a : b);
}

static bool is_noise(Judge *judge, const Suspect *a, const Suspect *b) {
    return stream_is_noise(a->stream, a->token) || stream_is_noise(b->stream, b->token) ||
           (is_hexadecimal(a->token) && text_matches(judge->pointer, a) && text_matches(judge->pointer, b)) ||
           (judge->occasion != BETWEEN_SIDES && varies_as_noise(judge, a, b)) || is_from_clock(judge, a) ||
           is_from_clock(judge, b);
}

static void mark_if_noise(const Difference *difference, void *data) {
    Judge *judge = data;
    Stream *stream[SIDES];
    Suspect suspect[SIDES];
    for (int side = 0; side < SIDES; side++) {
        stream[side] = output_stream_named(judge->run[side]->output, difference->stream);
        suspect[side] = (Suspect){&difference->token[side], stream[side], judge->run[side]->recording};
    }
    if (!is_noise(judge, &suspect[SIDE_A], &suspect[SIDE_B]))
        return;
    judge->has_marked = true;
    for (int side = 0; side < SIDES; side++)
        stream_mark_noise(stream[side], &difference->token[side]);
}

static GRegex *pattern_new(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

static Judge judge_of(const Run *a, const Run *b, Occasion occasion) {
    return (Judge){
        .run = {a, b},
        .occasion = occasion,
        /* Where Linux puts programs, heaps, libraries and stacks on x86-64. */
        .pointer = pattern_new("^0x(0000)?[567][0-9a-f]{11}$"),
        .timestamp = pattern_new("^\\d+[-/:]\\d\\d[-/:]\\d\\d"),
        .hash = pattern_new("^(0x)?[0-9a-f]{6,}$"),
        .timer =
            pattern_new("\\b(elapsed|took|wall|cpu|clock|timer|timing|run ?time|duration|pid|throughput|[kmgt]?flops?|"
                        "performance|(total|real|user|sys|system|execution|compute) time)\\b|"
                        "\\d ?(ms|us|ns|[mun]?secs?|(milli|micro|nano)?seconds|[kmg]i?b/s)\\b|\\btime\\b.*\\d ?s\\b"),
    };
}

static void judge_clear(Judge *judge) {
    g_regex_unref(judge->pointer);
    g_regex_unref(judge->timestamp);
    g_regex_unref(judge->hash);
    g_regex_unref(judge->timer);
}

static void mark_within_side(const Run *first, const Run *second, const Rules *rules, Occasion occasion) {
    Judge judge = judge_of(first, second, occasion);
    Rules seeing_all = *rules;
    seeing_all.keeps_noise = true;
    outputs_compare(first->output, second->output, &seeing_all, mark_if_noise, &judge);
    judge_clear(&judge);
}

void noise_mark_within_side(const Run *first, const Run *second, const Rules *rules) {
    mark_within_side(first, second, rules, WITHIN_SIDE);
}

void noise_guess_within_side(const Run *first, const Run *second, const Rules *rules) {
    mark_within_side(first, second, rules, GUESSING);
}

Contrast *noise_free_contrast(Run *const run[SIDES], const Rules *rules) {
    Contrast *contrast = contrast_new(run[SIDE_A]->output, run[SIDE_B]->output, rules);
    Judge judge = judge_of(run[SIDE_A], run[SIDE_B], BETWEEN_SIDES);
    for (guint i = 0; i < contrast->differences->len; i++)
        mark_if_noise(&g_array_index(contrast->differences, Difference, i), &judge);
    judge_clear(&judge);
    if (!judge.has_marked)
        return contrast;
    contrast_free(contrast);
    return contrast_new(run[SIDE_A]->output, run[SIDE_B]->output, rules);
}

bool noise_needs_trace(const Contrast *contrast) {
    for (guint i = 0; i < contrast->differences->len; i++) {
        const Token *token = g_array_index(contrast->differences, Difference, i).token;
        if (token[SIDE_A].kind != TOKEN_WORD && !is_hexadecimal(&token[SIDE_A]))
            return true;
    }
    return false;
}
