/* dies.h: small questions about one DWARF entry. All follow abstract origins and specifications. */
#pragma once
#include "base/base.h"
#include <elfutils/libdw.h>

/* Declares `child`, a Dwarf_Die. */
#define FOR_EACH_CHILD(child, parent)                                                                                  \
    for (Dwarf_Die child = die_first_child(parent); (child).addr; die_advance(&(child)))
Dwarf_Die die_first_child(Dwarf_Die *parent);
void die_advance(Dwarf_Die *die);

/* NULL if absent. */
const char *die_name(Dwarf_Die *die);
const char *die_string(Dwarf_Die *die, unsigned attribute);
/* False, leaving `value` alone, unless the attribute is a constant. */
bool die_number(Dwarf_Die *die, unsigned attribute, int64_t *value);

/* The entry that stands where the source declares the thing. */
Dwarf_Die die_declaration(Dwarf_Die *die);
bool die_is_fortran(Dwarf_Die *die);
/* A struct, class or union. */
bool die_is_record(Dwarf_Die *die);
/* Its type without typedefs and qualifiers; false for void. `type` may be `die`. */
bool die_type(Dwarf_Die *die, Dwarf_Die *type);
/* In bytes; 0 if unknown. */
int64_t die_size(Dwarf_Die *type);
bool die_static_address(Dwarf_Die *variable, uint64_t *address);
