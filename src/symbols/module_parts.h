/* module_parts.h: what the files of this folder need from a Module. Each part is loaded on first use. */
#pragma once
#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"

/* NULL if neither the file nor a debug file has DWARF. */
DebugInfo *module_debug_info(const Module *module);
/* The debug file's symbols if it has more than the file itself. */
SymbolTable *module_fullest_symbols(const Module *module);
/* The .eh_frame section, or NULL. */
Dwarf_CFI *module_unwind_table(const Module *module);
/* Returns a copy of `text` that the module owns. */
const char *module_keep(const Module *module, const char *text);
