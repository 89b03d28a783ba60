#include "symbols/plain_name.h"
#include "base/base.h"

/* From the Itanium C++ ABI; its header is C++ only. */
char *cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

/* Skips the bracketed text that starts at `text`. Within parentheses, `<` and `>` may be operators. */
static const char *skip_brackets(const char *text) {
    int rounds = 0, angles = 0;
    do {
        if (strchr("([{", *text))
            rounds++;
        else if (strchr(")]}", *text))
            rounds--;
        else if (rounds == 0)
            angles += (*text == '<') - (*text == '>');
        text++;
    } while (*text && (rounds > 0 || angles > 0));
    return text;
}

/* The length of what follows the word `operator`. */
static size_t operator_length(const char *text) {
    static const char *const with_brackets[] = {"()", "[]", "<=>", "<<=", "<<", "<=", "<"};
    if (g_str_has_prefix(text, "<<") && is_word_character(text[2]))
        return 1; /* clang writes `operator<<int>` for `operator< <int>`. */
    for (size_t i = 0; i < G_N_ELEMENTS(with_brackets); i++)
        if (g_str_has_prefix(text, with_brackets[i]))
            return strlen(with_brackets[i]);
    return strcspn(text, "(<");
}

static const char *skip_qualifiers(const char *text) {
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (g_str_has_prefix(text, qualifiers[i]) && !is_word_character(text[strlen(qualifiers[i])]))
            text += strlen(qualifiers[i]);
    return text;
}

static const char *copy_word(GString *name, const char *text) {
    size_t length = 1;
    while (is_word_character(text[0]) && is_word_character(text[length]))
        length++;
    bool is_operator = length == strlen("operator") && g_str_has_prefix(text, "operator");
    if (is_operator)
        length += operator_length(text + length);
    g_string_append_len(name, text, (gssize)length);
    return text + length + (is_operator && text[length] == ' ');
}

char *plain_name(const char *declaration) {
    GString *name = g_string_new(NULL);
    for (const char *text = declaration; *text;) {
        if (g_str_has_prefix(text, "(anonymous namespace)::")) {
            text = skip_brackets(text) + strlen("::");
        } else if (strchr("<([{", *text)) {
            if (*text == '{')
                g_string_append(name, g_str_has_prefix(text, "{lambda") ? "{lambda}" : "{unnamed}");
            text = skip_qualifiers(skip_brackets(text));
        } else if (g_str_has_prefix(text, "$_")) { /* clang's name for a lambda */
            g_string_append(name, "{lambda}");
            text += strspn(text, "$_0123456789");
        } else if (*text == ' ') {
            g_string_truncate(name, 0); /* That was the return type. */
            text++;
        } else {
            text = copy_word(name, text);
        }
    }
    if (name->len == 0)
        g_string_assign(name, declaration);
    return g_strchomp(g_string_free(name, false));
}

char *plain_name_of_symbol(const char *symbol) {
    g_autofree char *stem = g_strndup(symbol, *symbol == '.' ? strlen(symbol) : strcspn(symbol, "."));
    if (g_str_has_prefix(stem, "_Z")) {
        int status = 0;
        g_autofree char *declaration = cxa_demangle(stem, NULL, NULL, &status);
        if (declaration)
            return plain_name(declaration);
    }
    const char *in_module = g_str_has_prefix(stem, "__") ? strstr(stem, "_MOD_") : NULL; /* gfortran's */
    return g_strdup(in_module ? in_module + strlen("_MOD_") : stem);
}
