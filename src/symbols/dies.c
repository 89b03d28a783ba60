#include "symbols/dies.h"
#include <dwarf.h>

enum { MOST_ORIGINS = 16 };

Dwarf_Die die_first_child(Dwarf_Die *parent) {
    Dwarf_Die child;
    return dwarf_child(parent, &child) == 0 ? child : (Dwarf_Die){0};
}

void die_advance(Dwarf_Die *die) {
    Dwarf_Die next;
    *die = dwarf_siblingof(die, &next) == 0 ? next : (Dwarf_Die){0};
}

const char *die_string(Dwarf_Die *die, unsigned attribute) {
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

const char *die_name(Dwarf_Die *die) {
    return die_string(die, DW_AT_name);
}

bool die_number(Dwarf_Die *die, unsigned attribute, int64_t *value) {
    Dwarf_Attribute found;
    Dwarf_Word word = 0;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &word) != 0)
        return false;
    *value = (int64_t)word;
    return true;
}

Dwarf_Die die_declaration(Dwarf_Die *die) {
    Dwarf_Die current = *die, next;
    Dwarf_Attribute link;
    for (int i = 0; i < MOST_ORIGINS; i++) {
        bool linked =
            dwarf_attr(&current, DW_AT_abstract_origin, &link) || dwarf_attr(&current, DW_AT_specification, &link);
        if (!linked || !dwarf_formref_die(&link, &next))
            break;
        current = next;
    }
    return current;
}

bool die_is_fortran(Dwarf_Die *die) {
    Dwarf_Die declaration = die_declaration(die), unit;
    int language = dwarf_diecu(&declaration, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

bool die_is_record(Dwarf_Die *die) {
    int tag = dwarf_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool die_type(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute found;
    Dwarf_Die written;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &found), &written) &&
           dwarf_peel_type(&written, type) == 0;
}

int64_t die_size(Dwarf_Die *type) {
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 && size < (Dwarf_Word)1 << 48 ? (int64_t)size : 0;
}

bool die_static_address(Dwarf_Die *variable, uint64_t *address) {
    Dwarf_Attribute location, indexed;
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    if (!dwarf_attr(variable, DW_AT_location, &location) || dwarf_getlocation(&location, &ops, &count) != 0)
        return false;
    if (count != 1 && !(count == 2 && ops[1].atom == DW_OP_plus_uconst))
        return false;
    Dwarf_Addr start = 0;
    if (ops[0].atom == DW_OP_addr)
        start = ops[0].number;
    else if ((ops[0].atom != DW_OP_addrx && ops[0].atom != DW_OP_GNU_addr_index) ||
             dwarf_getlocation_attr(&location, ops, &indexed) != 0 || dwarf_formaddr(&indexed, &start) != 0)
        return false;
    *address = start + (count == 2 ? ops[1].number : 0);
    return start != 0;
}
