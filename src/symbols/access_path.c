#include "symbols/access_path.h"
#include "symbols/dies.h"
#include <dwarf.h>
#include <inttypes.h>

enum { MOST_STEPS = 32, MOST_DIMENSIONS = 15 };

typedef struct {
    GString *text;
    Dwarf_Die type; /* of what `text` names */
    int64_t offset; /* into that */
    bool indexed;   /* no array has accounted for the index yet */
    bool fortran;
    bool pointer; /* `text` names a pointer to the thing, not the thing */
    bool wants_float;
} Path;

typedef struct {
    int64_t first, count; /* the count is 0 if unknown */
} Dimension;

/* Returns how many there are, slowest first. */
static int read_dimensions(const Path *path, Dwarf_Die *array, Dimension *dimensions) {
    int rank = 0;
    FOR_EACH_CHILD(range, array) {
        if (dwarf_tag(&range) != DW_TAG_subrange_type || rank == MOST_DIMENSIONS)
            continue;
        Dimension dimension = {.first = path->fortran};
        int64_t last = 0;
        bool fixed =
            !dwarf_hasattr(&range, DW_AT_lower_bound) || die_number(&range, DW_AT_lower_bound, &dimension.first);
        if (fixed && !die_number(&range, DW_AT_count, &dimension.count) && die_number(&range, DW_AT_upper_bound, &last))
            dimension.count = (int64_t)((uint64_t)last - (uint64_t)dimension.first + 1);
        if (dimension.count < 0 || dimension.first != (int32_t)dimension.first)
            dimension.count = 0;
        int at = path->fortran ? 0 : rank;
        memmove(dimensions + at + 1, dimensions + at, (size_t)(rank++ - at) * sizeof dimension);
        dimensions[at] = dimension;
    }
    return rank;
}

static void append_subscripts(Path *path, const Dimension *dimensions, int rank, int64_t element, bool known) {
    g_autoptr(GString) subscripts = g_string_new(NULL);
    for (int i = 0; i < rank; i++)
        known &= dimensions[i].count > 0;
    for (int i = rank; i-- > 0;) {
        g_autofree char *index = known
                                     ? g_strdup_printf("%" PRId64, dimensions[i].first + element % dimensions[i].count)
                                     : g_strdup(path->fortran ? ":" : "");
        g_autofree char *subscript = path->fortran ? g_strconcat(i == rank - 1 ? "(" : "", index, i ? "," : ")", NULL)
                                                   : g_strconcat("[", index, "]", NULL);
        g_string_insert(subscripts, path->fortran ? -1 : 0, subscript);
        element /= known ? dimensions[i].count : 1;
    }
    g_string_append(path->text, subscripts->str);
}

static void dereference(Path *path) {
    if (path->pointer)
        g_string_append(path->text, "[0]");
    path->pointer = false;
}

static bool enter_array(Path *path) {
    Dwarf_Die array = path->type;
    int64_t size = die_size(&array), stride = die_type(&array, &path->type) ? die_size(&path->type) : 0;
    /* An array with DW_AT_data_location is a descriptor: its elements lie elsewhere. */
    if (stride == 0 || dwarf_hasattr(&array, DW_AT_data_location))
        return false;
    /* An indexed access near an array's end is as likely to be `next[i - 1]`. */
    if (path->indexed && size && path->offset >= MAX(stride, size / 2))
        return false;
    Dimension dimensions[MOST_DIMENSIONS];
    int rank = read_dimensions(path, &array, dimensions);
    dereference(path);
    append_subscripts(path, dimensions, rank, path->offset / stride, !path->indexed);
    path->offset %= stride;
    path->indexed = false;
    return true;
}

static bool has_encoding(Dwarf_Die *type, int64_t wanted) {
    int64_t encoding = 0;
    return die_number(type, DW_AT_encoding, &encoding) && encoding == wanted;
}

static bool member_holds(Dwarf_Die *member, int64_t offset, Dwarf_Die *type, int64_t *start) {
    int tag = dwarf_tag(member);
    *start = 0;
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || dwarf_hasattr(member, DW_AT_declaration) ||
        dwarf_hasattr(member, DW_AT_bit_size) || !die_type(member, type))
        return false;
    if (dwarf_hasattr(member, DW_AT_data_member_location) && !die_number(member, DW_AT_data_member_location, start))
        return false;
    int64_t size = die_size(type);
    bool is_empty = size == 1 && die_is_record(type); /* An empty base class shares its place with a member. */
    bool is_flexible = size == 0 && dwarf_tag(type) == DW_TAG_array_type;
    return *start >= 0 && offset >= *start && !is_empty && (offset - *start < size || is_flexible);
}

static void append_member(Path *path, const char *name) {
    /* The standard library's insides are left out, so that a std::array reads `a[2]`. */
    if (!name || g_str_has_prefix(name, "_M_") || g_str_has_prefix(name, "__"))
        return;
    const char *separator = path->fortran ? "%" : ".";
    g_string_append(path->text, path->pointer ? "->" : separator);
    g_string_append(path->text, name);
    path->pointer = false;
}

/* Of a union's members, the one taken is the only floating-point one. */
static bool enter_record(Path *path) {
    Dwarf_Die record = path->type, chosen = {0}, type;
    int64_t start = 0;
    int members = 0, floats = 0;
    FOR_EACH_CHILD(member, &record) {
        if (!member_holds(&member, path->offset, &type, &start))
            continue;
        bool is_float = has_encoding(&type, DW_ATE_float);
        if (is_float || members == 0)
            chosen = member;
        members++;
        floats += is_float;
    }
    if ((members != 1 && floats != 1) || !member_holds(&chosen, path->offset, &path->type, &start))
        return false;
    path->offset -= start;
    append_member(path, die_name(&chosen));
    return true;
}

static bool finish_scalar(Path *path) {
    if (path->pointer)
        g_string_prepend_c(path->text, '*');
    if (!has_encoding(&path->type, DW_ATE_complex_float))
        return path->offset == 0 && !path->indexed && (!path->wants_float || has_encoding(&path->type, DW_ATE_float));
    if (path->fortran) {
        g_string_append(path->text, path->offset ? "%im" : "%re");
    } else {
        g_string_prepend(path->text, path->offset ? "cimag(" : "creal(");
        g_string_append_c(path->text, ')');
    }
    return (path->offset == 0 || path->offset == die_size(&path->type) / 2) && !path->indexed;
}

static char *spell(Path path, const char *name) {
    g_autoptr(GString) text = path.text = g_string_new(name);
    for (int step = 0; step < MOST_STEPS; step++) {
        bool is_array = dwarf_tag(&path.type) == DW_TAG_array_type;
        if (!is_array && !die_is_record(&path.type))
            return finish_scalar(&path) ? g_strdup(text->str) : NULL;
        if (!(is_array ? enter_array(&path) : enter_record(&path)))
            break;
    }
    return NULL;
}

/* NULL for the compiler's own temporaries. */
static const char *source_name(Dwarf_Die *variable) {
    const char *name = die_name(variable);
    bool is_artificial = name && dwarf_hasattr_integrate(variable, DW_AT_artificial) && !g_str_equal(name, "this");
    return is_artificial ? NULL : name;
}

char *access_path_within(Dwarf_Die *variable, int64_t offset, bool indexed) {
    Path path = {.offset = offset, .indexed = indexed, .fortran = die_is_fortran(variable)};
    const char *name = source_name(variable);
    if (!name || offset < 0 || !die_type(variable, &path.type))
        return NULL;
    int64_t size = die_size(&path.type);
    return size && offset >= size ? NULL : spell(path, name);
}

/* Treats the pointer as the start of an array. A pointer to a record may instead be to the head of a larger one, so an
 * integer member of "the next element" is not believed. */
static char *spell_element(Path path, const char *name, int64_t stride) {
    int64_t within = (path.offset % stride + stride) % stride;
    g_autofree char *element = path.indexed ? g_strconcat(name, "[]", NULL)
                                            : g_strdup_printf("%s[%" PRId64 "]", name, (path.offset - within) / stride);
    bool is_doubtful = die_is_record(&path.type) && !path.indexed;
    return spell((Path){.type = path.type, .offset = within, .wants_float = is_doubtful}, element);
}

char *access_path_through(Dwarf_Die *pointer, int64_t offset, bool indexed) {
    Path path = {.offset = offset, .indexed = indexed, .fortran = die_is_fortran(pointer)};
    const char *name = source_name(pointer);
    Dwarf_Die type;
    if (!name || !die_type(pointer, &type) || !die_type(&type, &path.type))
        return NULL;
    int tag = dwarf_tag(&type);
    if (tag != DW_TAG_pointer_type && tag != DW_TAG_reference_type && tag != DW_TAG_rvalue_reference_type)
        return NULL;
    path.pointer = tag == DW_TAG_pointer_type && !path.fortran;
    int64_t size = die_size(&path.type);
    bool is_row = path.pointer && indexed && dwarf_tag(&path.type) == DW_TAG_array_type;
    char *direct = offset >= 0 && (offset < size || size == 0) && !is_row ? spell(path, name) : NULL;
    return direct || !path.pointer || size == 0 || g_str_equal(name, "this") ? direct : spell_element(path, name, size);
}
