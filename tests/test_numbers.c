/* Reading printed numbers, and measuring how far apart they are. */
#include "outputs/distance.h"
#include "outputs/scan.h"
#include "support/harness.h"
#include <float.h>
#include <math.h>

enum { SEED = 20, ROUNDS = 20000 };

static Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

/* The token of a text that must be one lexeme. */
static Token read_whole(const char *text) {
    Lexeme lexeme = scan_next(span_of(text), text);
    if (span_length(lexeme.text) != strlen(text))
        fail_msg("only %zu bytes of %s were read", span_length(lexeme.text), text);
    return scan_token(lexeme);
}

/* `expected` has the lexemes between spaces, with # before each number. */
static void assert_splits(const char *text, const char *expected) {
    g_autoptr(GString) got = g_string_new("");
    Span line = span_of(text);
    for (Lexeme next = scan_next(line, text); next.kind != TOKEN_ABSENT; next = scan_next(line, next.text.end))
        g_string_append_printf(got, "%s%s%.*s", got->len ? " " : "", next.kind == TOKEN_WORD ? "" : "#",
                               (int)span_length(next.text), next.text.start);
    assert_string_equal(got->str, expected);
}

static double random_double(GRand *random) {
    for (;;) {
        union {
            uint64_t bits;
            double value;
        } number = {(uint64_t)g_rand_int(random) << 32 | g_rand_int(random)};
        if (isfinite(number.value))
            return number.value;
    }
}

static void reads_every_spelling(void **state) {
    (void)state;
    static const struct {
        const char *text;
        long double value, resolution;
    } rows[] = {
        {"42", 42, 1},
        {"-0.25", -0.25L, 0.01L},
        {"+.5", 0.5L, 0.1L},
        {"1e3", 1000, 1000},
        {"1.50E-02", .015L, 1e-4L},
        {"1.0D+03", 1000, 100},
        {"2.5q1", 25, 1},
        {"1.0-100", 1e-100L, 1e-101L},
        {"0.5+300", 5e299L, 1e299L},
        {"1.E+05", 1e5L, 1e5L},
        {"0x1.8p+1", 3, 0},
        {"-0X1P-2", -0.25L, 0},
        {"0xff", 255, 0},
        {"inf", INFINITY, 0},
        {"-Infinity", -INFINITY, 0},
        {"+INF", INFINITY, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Token token = read_whole(rows[i].text);
        if (!token_is_number(&token) || token.value != rows[i].value ||
            fabsl(token.resolution - rows[i].resolution) > 1e-15L * rows[i].resolution)
            fail_msg("%s was read as %Lg, to %Lg", rows[i].text, token.value, token.resolution);
    }
    static const char *const nans[] = {"nan", "NaN", "-nan", "NANQ", "nan(0x8000)", "-nan(ind)"};
    for (size_t i = 0; i < G_N_ELEMENTS(nans); i++)
        assert_true(isnan(read_whole(nans[i]).value));
    assert_true(signbit(read_whole("-0.00").value));
    assert_int_equal(read_whole("12e456789").kind, TOKEN_WORD);
}

static void splits_numbers_from_text(void **state) {
    (void)state;
    assert_splits("t=1.5s, x[3]=-2e-3;", "t = #1.5 s , x [ #3 ] = #-2e-3 ;");
    assert_splits("1.25-2.50+3.75", "#1.25 #-2.50 #+3.75");
    assert_splits("1.0-100.5 1.0-100 12.5-100", "#1.0 #-100.5 #1.0-100 #12.5 - #100");
    assert_splits("rows 1-5, version 1.2.3, done in 7.", "rows #1 - #5 , version #1.2 . #3 , done in #7 .");
    assert_splits("T1.5 x86_64 12ms 3f9ac2 2d", "T #1.5 x86_64 #12 ms 3f9ac2 #2 d");
    assert_splits("info nano inf, nan.", "info nano #inf , #nan .");
    assert_splits("2024-05-06T07:08:09.5 7:08:09", "2024-05-06T07:08:09.5 7:08:09");
    assert_splits("***** ----1.5", "***** --- #-1.5");
    assert_splits("(1.5,-2.5i) 3.5\xc2\xb5m", "( #1.5 , #-2.5 i ) #3.5 \xc2\xb5m");
}

static void reads_back_what_printf_prints(void **state) {
    (void)state;
    static const char *const formats[] = {"%.17g", "%.16e", "%.16E", "%a", "%A", "%+.20g"};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        double value = random_double(random);
        g_autofree char *text = g_strdup_printf(formats[round % G_N_ELEMENTS(formats)], value);
        char *marker = strchr(formats[round % G_N_ELEMENTS(formats)], 'E') ? strchr(text, 'E') : NULL;
        if (marker && strlen(marker) == strlen("E+100")) /* as Fortran has it */
            memmove(marker, marker + 1, strlen(marker));
        else if (marker)
            *marker = 'D';
        if ((double)read_whole(text).value != value)
            fail_msg("%s was not read as %a", text, value);
    }
}

static void any_bytes_are_covered_once(void **state) {
    (void)state;
    static const char alphabet[] = "0123456789+-..eEdxXpPnainf():/ \t\0\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        int size = g_rand_int_range(random, 1, 24);
        g_autofree char *bytes = g_malloc0(size); /* with no NUL after it, so that the sanitizer sees an overrun */
        for (int i = 0; i < size; i++)
            bytes[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        Span line = {bytes, bytes + size};
        for (const char *at = bytes; at < line.end;) {
            Lexeme next = scan_next(line, at);
            for (; at < next.text.start; at++)
                assert_true(!*at || g_ascii_isspace(*at));
            assert_true(next.text.end <= line.end && (next.kind == TOKEN_ABSENT) == !scan_token(next).length);
            at = next.text.end;
        }
    }
}

static Distance printed_distance(const char *format, double a, double b) {
    g_autofree char *text_a = g_strdup_printf(format, a), *text_b = g_strdup_printf(format, b);
    Token token[SIDES] = {read_whole(text_a), read_whole(text_b)};
    return distance_between(token, guess_type(token));
}

static void counts_ulps_as_nextafter_does(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        int steps = g_rand_int_range(random, 1, 9);
        /* Every other start lies just under a power of two, where the ULP doubles. */
        double start = round % 2 ? random_double(random) : nextafter(ldexp(1, round % 2000 - 1060), 0), end = start;
        float narrow_start = ldexpf(g_rand_double_range(random, -1, 1), round % 250 - 140), narrow_end = narrow_start;
        for (int step = 0; step < steps; step++) {
            end = nextafter(end, INFINITY);
            narrow_end = nextafterf(narrow_end, INFINITY);
        }
        Distance wide = printed_distance(round % 3 ? "%.17g" : "%a", start, end);
        Distance narrow = printed_distance(round % 3 ? "%.8e" : "%.16e", narrow_start, narrow_end);
        if (wide.type != TYPE_F64 || wide.ulps != steps)
            fail_msg("%a to %a is not %Lg ULPs of %s", start, end, wide.ulps, type_name(wide.type));
        if (narrow.type != TYPE_F32 || narrow.ulps != steps)
            fail_msg("%a to %a is not %Lg ULPs of %s", narrow_start, narrow_end, narrow.ulps, type_name(narrow.type));
    }
    assert_true(printed_distance("%a", -DBL_TRUE_MIN, DBL_TRUE_MIN).ulps == 2);
    assert_false(printed_distance("%.3f", 1.234, 1.235).resolves_ulps);
}

static bool allows(const char *bounds, const char *a, const char *b) {
    Tolerance tolerance = {0};
    assert_true(tolerance_parse(&tolerance, bounds, NULL));
    return tolerance_allows(&tolerance, (Token[]){read_whole(a), read_whole(b)});
}

static void tolerances_have_sharp_edges(void **state) {
    (void)state;
    assert_true(allows("2ulp", "1", "1.0000000000000004"));
    assert_false(allows("1ulp", "1", "1.0000000000000004"));
    assert_true(allows("1ulp", "122457232", "122457224"));
    assert_false(allows("100ulp", "7", "8"));
    assert_true(allows("0.1abs", "1.2", "1.3"));
    assert_false(allows("0.099abs", "1.2", "1.3"));
    assert_true(allows("1e-2rel", "99", "100"));
    assert_false(allows("1e-2rel", "1e-20", "0"));
    assert_true(allows("1e-2rel,1e-12abs", "1e-20", "0"));
    assert_true(allows("0ulp", "-0.0", "0.0"));
    assert_false(allows("1e300abs", "nan", "1"));
    assert_false(allows("9rel", "inf", "1e308"));
    assert_false(allows("9rel", "yes", "no"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling),          cmocka_unit_test(splits_numbers_from_text),
        cmocka_unit_test(reads_back_what_printf_prints), cmocka_unit_test(any_bytes_are_covered_once),
        cmocka_unit_test(counts_ulps_as_nextafter_does), cmocka_unit_test(tolerances_have_sharp_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
