#include "results/noise.h"
#include "explain/explain.h"

/* Asking the trace takes time. Once this many numbers have proved results, only those that read like timers are. */
enum { MOST_REFUSALS = 100 };

typedef enum { BETWEEN_SIDES, WITHIN_SIDE, GUESSING } Occasion;

typedef struct {
    const Run *run[SIDES];
    Occasion occasion;
    int refusals;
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

static bool reads_like_timer(const Judge *judge, const Suspect *suspect) {
    return !is_raw(suspect->token) && matches(judge->timer, stream_line_at(suspect->stream, suspect->token->offset));
}

static bool is_from_clock(Judge *judge, const Suspect *suspect) {
    if (!suspect->recording || suspect->token->kind == TOKEN_ABSENT)
        return false;
    if (judge->refusals >= MOST_REFUSALS && !(judge->refusals < 10 * MOST_REFUSALS && reads_like_timer(judge, suspect)))
        return false;
    bool is_noise = explain_is_noise(suspect->recording, suspect->token);
    judge->refusals += !is_noise;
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
    bool is_hexadecimal = suspect->token->kind == TOKEN_INTEGER && suspect->token->resolution == 0;
    return token_is_number(suspect->token) && !(is_hexadecimal && text_matches(judge->hash, suspect));
}

static bool varies_as_noise(const Judge *judge, const Suspect *a, const Suspect *b) {
    if (text_matches(judge->timestamp, a) && text_matches(judge->timestamp, b))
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
           (a->token->kind == TOKEN_INTEGER && text_matches(judge->pointer, a) && text_matches(judge->pointer, b)) ||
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
    for (int side = 0; side < SIDES; side++)
        stream_mark_noise(stream[side], &difference->token[side]);
}

static GRegex *pattern_new(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

static void mark(const Run *a, const Run *b, const Rules *rules, Occasion occasion) {
    /* Where Linux puts programs, heaps, libraries and stacks on x86-64. */
    g_autoptr(GRegex) pointer = pattern_new("^0x(0000)?[567][0-9a-f]{11}$");
    g_autoptr(GRegex) timestamp = pattern_new("^\\d+[-/:]\\d\\d[-/:]\\d\\d");
    g_autoptr(GRegex) hash = pattern_new("^(0x)?[0-9a-f]{6,}$");
    g_autoptr(GRegex) timer =
        pattern_new("\\b(elapsed|took|wall|cpu|clock|timer|timing|run ?time|duration|pid|throughput|[kmgt]?flops?|"
                    "performance|(total|real|user|sys|system|execution|compute) time)\\b|"
                    "\\d ?(ms|us|ns|[mun]?secs?|(milli|micro|nano)?seconds|[kmg]i?b/s)\\b|\\btime\\b.*\\d ?s\\b");
    Judge judge = {{a, b}, occasion, 0, pointer, timestamp, hash, timer};
    Rules seeing_all = *rules;
    seeing_all.keeps_noise = true;
    outputs_compare(a->output, b->output, &seeing_all, mark_if_noise, &judge);
}

void noise_mark_within_side(const Run *first, const Run *second, const Rules *rules) {
    mark(first, second, rules, WITHIN_SIDE);
}

void noise_guess_within_side(const Run *first, const Run *second, const Rules *rules) {
    mark(first, second, rules, GUESSING);
}

void noise_mark_between_sides(const Run *a, const Run *b, const Rules *rules) {
    mark(a, b, rules, BETWEEN_SIDES);
}
