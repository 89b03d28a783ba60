/* debug_info.h: an index over DWARF, built piece by piece as addresses are asked about.
 * libdw's own searches need .debug_aranges, which clang omits, and walk a whole unit for each address. */
#pragma once
#include "symbols/ranges.h"
#include <elfutils/libdw.h>

/* Damaged DWARF can hold cycles, so nothing is followed deeper than this. */
enum { DEBUG_DEPTH_LIMIT = 200 };

typedef struct DebugInfo DebugInfo;

/* A function, an inlined call or a block. */
typedef struct Scope {
    Dwarf_Die die;
    struct Scope *outer; /* NULL for the function that the code was emitted in */
    GArray *variables;   /* of Dwarf_Die: its own variables and parameters */
    Ranges *inner;
    char *function; /* see debug_info_function_name */
} Scope;

/* A variable with a fixed address. */
typedef struct {
    Dwarf_Die die;
    uint64_t address;
} Datum;

/* NULL if the file has no DWARF. `elf` must outlive the index, which owns all that it returns. */
DebugInfo *debug_info_new(Elf *elf);
void debug_info_free(DebugInfo *info);

/* The unit whose line table covers an instruction, or NULL. */
Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address);
/* The innermost scope of an instruction, or NULL. */
Scope *debug_info_scope(DebugInfo *info, uint64_t address);
/* The plain, qualified name of a function or inlined call, or NULL. */
const char *debug_info_function_name(DebugInfo *info, Scope *scope);
/* The first call reads every unit. */
Datum *debug_info_datum(DebugInfo *info, uint64_t address);
/* The .debug_frame section, or NULL. */
Dwarf_CFI *debug_info_frame_table(DebugInfo *info);
