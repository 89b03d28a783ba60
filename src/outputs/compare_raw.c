/* Recognises and compares arrays of float or double in the machine's own byte order. */
#include "outputs/compare.h"
#include <stdlib.h>
#include <string.h>

enum { TEXT_SAMPLE = 1 << 16, WORD_SAMPLES = 1 << 14 };

/* Under half of random bytes are printable, and text may hold some NULs or another encoding's letters.
 * But three bytes in four of some floats are printable too, so what could be an array is asked for more. */
static bool looks_like_text(const char *bytes, size_t size) {
    bool could_be_array = size && size % sizeof(float) == 0 && !memchr(bytes, '\n', size);
    size = MIN(size, TEXT_SAMPLE);
    size_t printable = 0;
    for (size_t at = 0; at < size;) {
        gunichar c = g_utf8_get_char_validated(bytes + at, size - at);
        size_t length = g_unichar_validate(c) ? g_utf8_skip[(guchar)bytes[at]] : 1;
        if (length > 1 || g_ascii_isprint(bytes[at]) || g_ascii_isspace(bytes[at]))
            printable += length;
        at += length;
    }
    return could_be_array ? printable * 4 > size * 3 : printable * 4 >= size * 3;
}

static int float_exponent(uint32_t word) {
    return (int)(word >> 23 & 0xff) - 127;
}

/* Read as a float, the high half of a double is of an everyday size, while its low half is zero or random. */
Layout detect_layout(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (looks_like_text(data, size))
        return (Layout){FORMAT_TEXT, 0};
    size_t pairs = size / 8, step = pairs / WORD_SAMPLES | 1, used[2] = {0}, plausible[2] = {0};
    for (size_t pair = 0; pair < pairs; pair += step) {
        uint32_t word[2];
        memcpy(word, data + pair * 8, sizeof word);
        bool alike = word[0] && word[1] && abs(float_exponent(word[0]) - float_exponent(word[1])) <= 8;
        for (int half = 0; half < 2; half++) {
            used[half] += word[half] != 0;
            plausible[half] += alike || abs(float_exponent(word[half])) <= 40;
        }
    }
    bool even = plausible[0] * 3 > used[0] * 2, odd = plausible[1] * 3 > used[1] * 2;
    if ((even && odd) || size < 8)
        return (Layout){FORMAT_FLOAT, 0};
    /* A Fortran record starts with its length, in four bytes. */
    return (Layout){FORMAT_DOUBLE, even ? 4 : 0};
}

/* Bytes that make no whole element are a word. */
static Token token_at(const Stream *stream, size_t offset, size_t width, TokenKind kind) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(stream->bytes, &size);
    Token token = {.kind = TOKEN_ABSENT, .file = stream->file, .offset = MIN(offset, size)};
    if (offset >= size)
        return token;
    union {
        double f64;
        float f32;
    } element = {0};
    token.length = MIN(width, size - offset);
    token.kind = token.length < width ? TOKEN_WORD : kind;
    memcpy(&element, bytes + offset, MIN(token.length, sizeof element));
    token.value = token.kind == TOKEN_RAW_FLOAT ? element.f32 : token.kind == TOKEN_RAW_DOUBLE ? element.f64 : 0;
    return token;
}

void compare_raw(const Stream *const stream[SIDES], Layout layout, DifferenceVisit *visit, void *data) {
    size_t width = layout.format == FORMAT_FLOAT ? sizeof(float) : sizeof(double), size[SIDES];
    TokenKind kind = layout.format == FORMAT_FLOAT ? TOKEN_RAW_FLOAT : TOKEN_RAW_DOUBLE;
    const char *a = g_bytes_get_data(stream[SIDE_A]->bytes, &size[SIDE_A]);
    const char *b = g_bytes_get_data(stream[SIDE_B]->bytes, &size[SIDE_B]);
    size_t common = MIN(size[SIDE_A], size[SIDE_B]), end = MAX(size[SIDE_A], size[SIDE_B]);
    for (size_t offset = 0, step = 0; offset < end; offset += step) {
        bool in_header = offset < layout.header;
        step = MIN(in_header ? layout.header - offset : width, end - offset);
        if (offset + step <= common && !memcmp(a + offset, b + offset, step))
            continue;
        Difference difference = {stream[SIDE_A]->name, in_header ? 0 : (offset - layout.header) / width, {{0}}};
        for (int side = 0; side < SIDES; side++)
            difference.token[side] =
                token_at(stream[side], offset, step, in_header || step < width ? TOKEN_WORD : kind);
        visit(&difference, data);
    }
}
