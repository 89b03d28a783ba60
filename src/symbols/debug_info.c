#include "symbols/debug_info.h"
#include "symbols/dies.h"
#include "symbols/plain_name.h"
#include <dwarf.h>

typedef struct {
    Dwarf_Die die;      /* has the line table */
    Dwarf_Die contents; /* the same, unless the DWARF is split */
    Ranges *functions;  /* NULL until the unit is read */
} Unit;

/* A namespace, class or function, in which other things are declared. */
typedef struct Container {
    Dwarf_Die die;
    struct Container *outer;
} Container;

struct DebugInfo {
    Dwarf *dwarf;
    GHashTable *units;      /* Dwarf_CU to Unit */
    GHashTable *containers; /* a DIE's address in memory to its Container */
    GPtrArray *scopes, *data;
    Ranges *unit_ranges, *data_ranges;
    bool all_read;
};

static void unit_free(void *data) {
    Unit *unit = data;
    ranges_free(unit->functions);
    g_free(unit);
}

static void scope_free(void *data) {
    Scope *scope = data;
    g_clear_pointer(&scope->variables, g_array_unref);
    ranges_free(scope->inner);
    g_free(scope->function);
    g_free(scope);
}

static void add_code_ranges(Ranges *ranges, Dwarf_Die *die, void *item) {
    Dwarf_Addr base = 0, start = 0, end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start > 1) /* Linkers move the code that they discard to 0 or 1. */
            ranges_add(ranges, start, end, item);
}

static void list_units(DebugInfo *info) {
    Dwarf_CU *cu = NULL;
    uint8_t type = 0;
    Dwarf_Die die, split;
    while (dwarf_get_units(info->dwarf, cu, &cu, NULL, &type, &die, &split) == 0) {
        if (type != DW_UT_compile && type != DW_UT_skeleton && type != DW_UT_partial)
            continue;
        Unit *unit = g_new0(Unit, 1);
        unit->die = die;
        unit->contents = type == DW_UT_skeleton && split.addr ? split : die;
        g_hash_table_insert(info->units, unit->contents.cu, unit);
        add_code_ranges(info->unit_ranges, &unit->die, unit);
    }
}

DebugInfo *debug_info_new(Elf *elf) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return NULL;
    DebugInfo *info = g_new(DebugInfo, 1);
    *info = (DebugInfo){
        .dwarf = dwarf,
        .units = g_hash_table_new_full(NULL, NULL, NULL, unit_free),
        .containers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .scopes = g_ptr_array_new_with_free_func(scope_free),
        .data = g_ptr_array_new_with_free_func(g_free),
        .unit_ranges = ranges_new(),
        .data_ranges = ranges_new(),
    };
    list_units(info);
    if (g_hash_table_size(info->units) == 0)
        g_clear_pointer(&info, debug_info_free);
    return info;
}

void debug_info_free(DebugInfo *info) {
    if (!info)
        return;
    g_hash_table_unref(info->units);
    g_hash_table_unref(info->containers);
    g_ptr_array_unref(info->scopes);
    g_ptr_array_unref(info->data);
    ranges_free(info->unit_ranges);
    ranges_free(info->data_ranges);
    dwarf_end(info->dwarf);
    g_free(info);
}

static bool has_code(Dwarf_Die *die) {
    return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

static void add_scope(DebugInfo *info, Ranges *ranges, Dwarf_Die *die, Scope *outer) {
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){.die = *die, .outer = outer};
    g_ptr_array_add(info->scopes, scope);
    add_code_ranges(ranges, die, scope);
}

static void add_datum(DebugInfo *info, Dwarf_Die *variable) {
    Datum datum = {.die = *variable};
    Dwarf_Die type;
    if (!die_static_address(variable, &datum.address) || !die_type(variable, &type))
        return;
    g_ptr_array_add(info->data, g_memdup2(&datum, sizeof datum));
    ranges_add(info->data_ranges, datum.address, datum.address + die_size(&type),
               g_ptr_array_index(info->data, info->data->len - 1));
}

static Container *add_container(DebugInfo *info, Dwarf_Die *die, Container *outer) {
    Container *container = g_hash_table_lookup(info->containers, die->addr);
    if (!container) {
        container = g_new(Container, 1);
        *container = (Container){.die = *die, .outer = outer};
        g_hash_table_insert(info->containers, die->addr, container);
    }
    return container;
}

static void read_declarations(DebugInfo *info, Unit *unit, Dwarf_Die *parent, Container *outer, int depth) {
    if (depth > DEBUG_DEPTH_LIMIT)
        return;
    FOR_EACH_CHILD(child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && has_code(&child))
            add_scope(info, unit->functions, &child, NULL);
        if (tag == DW_TAG_variable)
            add_datum(info, &child);
        else if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || die_is_record(&child))
            read_declarations(info, unit, &child, add_container(info, &child, outer), depth + 1);
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_module || tag == DW_TAG_common_block)
            read_declarations(info, unit, &child, outer, depth + 1);
    }
}

static void read_unit(DebugInfo *info, Unit *unit) {
    if (!unit || unit->functions)
        return;
    unit->functions = ranges_new();
    read_declarations(info, unit, &unit->contents, NULL, 0);
}

static void read_scope_children(DebugInfo *info, Scope *scope, Dwarf_Die *parent, int depth) {
    FOR_EACH_CHILD(child, parent) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            g_array_append_val(scope->variables, child);
        else if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && has_code(&child))
            add_scope(info, scope->inner, &child, scope);
        else if (tag == DW_TAG_lexical_block && depth < DEBUG_DEPTH_LIMIT)
            read_scope_children(info, scope, &child, depth + 1);
    }
}

static void read_scope(DebugInfo *info, Scope *scope) {
    if (scope->inner)
        return;
    scope->inner = ranges_new();
    scope->variables = g_array_new(false, false, sizeof(Dwarf_Die));
    read_scope_children(info, scope, &scope->die, 0);
}

Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address) {
    Unit *unit = ranges_find(info->unit_ranges, address);
    return unit ? &unit->die : NULL;
}

Scope *debug_info_scope(DebugInfo *info, uint64_t address) {
    Unit *unit = ranges_find(info->unit_ranges, address);
    if (!unit)
        return NULL;
    read_unit(info, unit);
    Scope *innermost = NULL;
    for (Scope *scope = ranges_find(unit->functions, address); scope; scope = ranges_find(scope->inner, address)) {
        read_scope(info, scope);
        innermost = scope;
    }
    return innermost;
}

static void prepend_container(GString *name, Dwarf_Die *die) {
    const char *own = die_name(die);
    if (!own && !(die_is_record(die) && g_str_equal(name->str, "operator()")))
        return;
    g_autofree char *plain = own ? plain_name(own) : g_strdup("{lambda}");
    g_string_prepend(name, "::");
    g_string_prepend(name, plain);
}

static Container *declared_in(DebugInfo *info, Dwarf_Die *die) {
    Dwarf_Die declaration = die_declaration(die);
    read_unit(info, g_hash_table_lookup(info->units, declaration.cu)); /* After LTO it is another unit. */
    Container *container = g_hash_table_lookup(info->containers, declaration.addr);
    return container ? container->outer : NULL;
}

/* For functions with no mangled name: those of C and Fortran, and those that gcc's C++ keeps local. */
static char *name_by_containers(DebugInfo *info, Dwarf_Die *function, const char *own) {
    g_autofree char *plain = plain_name(own);
    GString *name = g_string_new(plain);
    Container *outer = declared_in(info, function);
    if (outer && dwarf_tag(&outer->die) == DW_TAG_subprogram)
        outer = NULL; /* Nested procedures go by their own names. */
    for (int depth = 0; outer && depth < DEBUG_DEPTH_LIMIT; depth++, outer = declared_in(info, &outer->die))
        prepend_container(name, &outer->die);
    return g_string_free(name, false);
}

static char *function_name(DebugInfo *info, Dwarf_Die *function) {
    const char *mangled = die_string(function, DW_AT_linkage_name), *own = die_name(function);
    if (mangled && (!own || g_str_has_prefix(mangled, "_Z"))) {
        g_autofree char *name = plain_name_of_symbol(mangled);
        if (!own || !g_str_has_prefix(name, "_Z")) /* The demangler gives up on very long names. */
            return g_steal_pointer(&name);
    }
    if (!own)
        return NULL;
    bool is_outlined = own[strcspn(own, ".<")] == '.'; /* as in `solve._omp_fn.0` */
    return is_outlined ? plain_name_of_symbol(own) : name_by_containers(info, function, own);
}

const char *debug_info_function_name(DebugInfo *info, Scope *scope) {
    if (!scope->function)
        scope->function = function_name(info, &scope->die);
    return scope->function;
}

Datum *debug_info_datum(DebugInfo *info, uint64_t address) {
    if (!info->all_read) {
        GHashTableIter units;
        g_hash_table_iter_init(&units, info->units);
        for (void *unit = NULL; g_hash_table_iter_next(&units, NULL, &unit);)
            read_unit(info, unit);
        info->all_read = true;
    }
    return ranges_find(info->data_ranges, address);
}

Dwarf_CFI *debug_info_frame_table(DebugInfo *info) {
    return dwarf_getcfi(info->dwarf);
}
