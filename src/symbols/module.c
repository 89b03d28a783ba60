#include "symbols/elf_file.h"
#include "symbols/module_parts.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

/* What is loaded on first use. It stands apart so that a const Module can fill it in. */
typedef struct {
    SymbolTable *symbols, *debug_symbols;
    bool debug_sought;
    ElfFile *debug_file;
    DebugInfo *debug_info;
    Dwarf_CFI *unwind_table;
} Parts;

struct Module {
    char *path, *name;
    ElfFile *file;
    GArray *segments; /* of GElf_Phdr, the loaded ones */
    GStringChunk *strings;
    Parts *parts;
};

static GArray *read_segments(Elf *elf) {
    GArray *segments = g_array_new(false, false, sizeof(GElf_Phdr));
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(elf, i, &header); i++)
        if (header.p_type == PT_LOAD)
            g_array_append_val(segments, header);
    return segments;
}

Module *module_open(const char *path, GError **error) {
    ElfFile *file = elf_file_open(path, error);
    if (!file)
        return NULL;
    Module *module = g_new(Module, 1);
    *module = (Module){
        .path = g_strdup(path),
        .name = g_path_get_basename(path),
        .file = file,
        .segments = read_segments(file->elf),
        .strings = g_string_chunk_new(1024),
        .parts = g_new0(Parts, 1),
    };
    return module;
}

void module_free(Module *module) {
    if (!module)
        return;
    Parts *parts = module->parts;
    symbol_table_free(parts->symbols);
    symbol_table_free(parts->debug_symbols);
    debug_info_free(parts->debug_info);
    dwarf_cfi_end(parts->unwind_table);
    elf_file_free(parts->debug_file);
    g_free(parts);
    elf_file_free(module->file);
    g_array_unref(module->segments);
    g_string_chunk_free(module->strings);
    g_free(module->path);
    g_free(module->name);
    g_free(module);
}

const char *module_path(const Module *module) {
    return module->path;
}

const char *module_name(const Module *module) {
    return module->name;
}

bool module_is_system(const Module *module) {
    return g_str_has_prefix(module_path(module), "/usr/lib") || g_str_has_prefix(module_path(module), "/lib");
}

bool module_is_32_bit(const Module *module) {
    return gelf_getclass(module->file->elf) == ELFCLASS32;
}

bool module_address_of_offset(const Module *module, uint64_t offset, uint64_t *address) {
    for (guint i = 0; i < module->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(module->segments, GElf_Phdr, i);
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = segment->p_vaddr + (offset - segment->p_offset);
            return true;
        }
    }
    return false;
}

static const GElf_Phdr *segment_at(const Module *module, uint64_t address) {
    for (guint i = 0; i < module->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(module->segments, GElf_Phdr, i);
        if (address - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

bool module_holds(const Module *module, uint64_t address) {
    return segment_at(module, address) != NULL;
}

bool module_is_read_only(const Module *module, uint64_t address) {
    const GElf_Phdr *segment = segment_at(module, address);
    return segment && !(segment->p_flags & PF_W);
}

bool module_has_constant(const Module *module, const void *bytes, size_t size) {
    const ElfFile *file = module->file;
    for (guint i = 0; i < module->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(module->segments, GElf_Phdr, i);
        if (!(segment->p_flags & PF_W) && segment->p_offset < file->size &&
            memmem(file->bytes + segment->p_offset, MIN(segment->p_filesz, file->size - segment->p_offset), bytes,
                   size))
            return true;
    }
    return false;
}

static SymbolTable *own_symbols(const Module *module) {
    if (!module->parts->symbols)
        module->parts->symbols = symbol_table_read(module->file->elf);
    return module->parts->symbols;
}

const Symbol *module_symbols_at(const Module *module, uint64_t address, size_t *count) {
    return symbol_table_at(own_symbols(module), address, count);
}

const Symbol *module_symbol_covering(const Module *module, uint64_t address) {
    return symbol_table_covering(own_symbols(module), address);
}

static void seek_debug_info(const Module *module) {
    Parts *parts = module->parts;
    if (parts->debug_sought)
        return;
    parts->debug_sought = true;
    parts->debug_info = debug_info_new(module->file->elf);
    if (!parts->debug_info)
        parts->debug_file = elf_file_find_debug(module->file, module->path, SYSTEM_DEBUG_FOLDER);
    if (parts->debug_file)
        parts->debug_info = debug_info_new(parts->debug_file->elf);
}

DebugInfo *module_debug_info(const Module *module) {
    seek_debug_info(module);
    return module->parts->debug_info;
}

SymbolTable *module_fullest_symbols(const Module *module) {
    Parts *parts = module->parts;
    seek_debug_info(module);
    if (parts->debug_file && !parts->debug_symbols)
        parts->debug_symbols = symbol_table_read(parts->debug_file->elf);
    bool fuller = parts->debug_symbols && symbol_table_is_complete(parts->debug_symbols);
    return fuller ? parts->debug_symbols : own_symbols(module);
}

Dwarf_CFI *module_unwind_table(const Module *module) {
    if (!module->parts->unwind_table)
        module->parts->unwind_table = dwarf_getcfi_elf(module->file->elf);
    return module->parts->unwind_table;
}

const char *module_keep(const Module *module, const char *text) {
    return g_string_chunk_insert_const(module->strings, text);
}
