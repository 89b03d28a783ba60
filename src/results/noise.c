#include "results/noise.h"
#include "explain/explain.h"
#include "results/looks.h"
#include "results/timers.h"

/* To ask the trace about a result may take a pass over the whole graph, so such questions have a budget, in nodes.
 * Once it is spent, only tokens that read like a timer are asked about, on a budget of their own. */
enum { NODE_BUDGET = 2000000, LEAST_QUESTION_COST = 10000, MOST_SKIMMED = 4000 };

typedef enum { BETWEEN_SIDES, WITHIN_SIDE, GUESSING } Occasion;

typedef struct {
    const Run *run[SIDES];
    Occasion occasion;
    uint64_t spent, spent_on_timers;
    int skimmed;
    bool has_marked;
    Looks *looks;
} Judge;

/* One token, with what is known of it. */
typedef struct {
    const Token *token;
    const Stream *stream;
    const Recording *recording; /* may be NULL */
} Suspect;

static bool seems(const Judge *judge, Look look, const Suspect *suspect) {
    return looks_like(judge->looks, look, suspect->stream, suspect->token);
}

static bool both_seem(const Judge *judge, Look look, const Suspect *a, const Suspect *b) {
    return seems(judge, look, a) && seems(judge, look, b);
}

static bool either_seems(const Judge *judge, Look look, const Suspect *a, const Suspect *b) {
    return seems(judge, look, a) || seems(judge, look, b);
}

static bool all_present_seem(const Judge *judge, Look look, const Suspect *a, const Suspect *b) {
    return (a->token->kind == TOKEN_ABSENT || seems(judge, look, a)) &&
           (b->token->kind == TOKEN_ABSENT || seems(judge, look, b));
}

static bool is_hexadecimal(const Token *token) {
    return token->kind == TOKEN_INTEGER && token->resolution == 0;
}

/* A number that came through a pipe is found by its value alone, which a timer may share by chance. Something else
 * has to speak for it: that it varies, or its words. */
static bool is_time(const Judge *judge, const Suspect *suspect) {
    if (!explain_is_noise(suspect->recording, suspect->token))
        return false;
    if (seems(judge, LOOK_TIMER, suspect))
        return true;
    bool is_certain =
        judge->occasion != BETWEEN_SIDES || recording_find_printed(suspect->recording, suspect->token).followed;
    return is_certain && timer_is_plain(suspect->recording, suspect->token);
}

static bool is_from_clock(Judge *judge, const Suspect *suspect) {
    if (!suspect->recording || suspect->token->kind == TOKEN_ABSENT)
        return false;
    uint64_t *spent = judge->spent < NODE_BUDGET ? &judge->spent : &judge->spent_on_timers;
    if (spent == &judge->spent_on_timers &&
        (*spent >= NODE_BUDGET || judge->skimmed++ >= MOST_SKIMMED || !seems(judge, LOOK_TIMER, suspect)))
        return false;
    bool is_noise = is_time(judge, suspect);
    *spent += is_noise ? 0 : MAX(suspect->recording->graph->count, LEAST_QUESTION_COST);
    return is_noise;
}

/* A checksum of the results, or the bits of a float, may look just like an address. */
static bool is_computed(const Suspect *suspect) {
    Printed printed = suspect->recording ? recording_find_printed(suspect->recording, suspect->token) : (Printed){0};
    return printed.followed && printed.node;
}

/* Generated names and progress marks say nothing; a verdict such as FAILED, or a checksum, is a result. */
static bool words_are_noise(const Judge *judge, const Suspect *a, const Suspect *b) {
    if (either_seems(judge, LOOK_HASH, a, b))
        return false;
    if (a->token->kind == TOKEN_ABSENT || b->token->kind == TOKEN_ABSENT)
        return !either_seems(judge, LOOK_PLAIN_WORD, a, b);
    return !both_seem(judge, LOOK_PLAIN_WORD, a, b);
}

static bool varies_as_noise(const Judge *judge, const Suspect *a, const Suspect *b) {
    if (both_seem(judge, LOOK_DATE, a, b) || all_present_seem(judge, LOOK_MADE_UP, a, b) ||
        all_present_seem(judge, LOOK_PROGRESS, a, b))
        return true;
    if (judge->occasion != GUESSING && !a->recording && !b->recording)
        return false;
    if (both_seem(judge, LOOK_ADDRESS, a, b))
        return !is_computed(a) && !is_computed(b);
    if (!token_is_number(a->token) && !token_is_number(b->token))
        return words_are_noise(judge, a, b);
    bool can_ask = (a->recording && token_is_number(a->token)) || (b->recording && token_is_number(b->token));
    return !can_ask && seems(judge, LOOK_TIMER, token_is_number(a->token) ? a : b);
}

static bool is_noise(Judge *judge, const Suspect *a, const Suspect *b) {
    return stream_is_noise(a->stream, a->token) || stream_is_noise(b->stream, b->token) ||
           (is_hexadecimal(a->token) && both_seem(judge, LOOK_POINTER, a, b)) ||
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

static Judge judge_of(const Run *a, const Run *b, Occasion occasion) {
    return (Judge){.run = {a, b}, .occasion = occasion, .looks = looks_new()};
}

static void mark_within_side(const Run *first, const Run *second, const Rules *rules, Occasion occasion) {
    Judge judge = judge_of(first, second, occasion);
    Rules seeing_all = *rules;
    seeing_all.keeps_noise = true;
    outputs_compare(first->output, second->output, &seeing_all, mark_if_noise, &judge);
    looks_free(judge.looks);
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
    looks_free(judge.looks);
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
