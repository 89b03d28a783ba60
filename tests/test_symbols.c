/* Symbols, lines and variable names, from what real compilers emit. */
#include "support/harness.h"
#include "symbols/elf_file.h"
#include "symbols/module.h"
#include "symbols/plain_name.h"
#include <Zydis/Zydis.h>

/* A built program, and the bytes of its file. */
typedef struct {
    Scratch *folder;
    char *path, *bytes;
    gsize size;
    Module *module;
} Program;

static void program_free(Program *program) {
    module_free(program->module);
    scratch_free(program->folder);
    g_free(program->path);
    g_free(program->bytes);
    g_free(program);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

static void reopen_after(Program *program, const char *command) {
    module_free(program->module);
    g_free(program->bytes);
    must_run(program->folder, "%s", command);
    assert_true(g_file_get_contents(program->path, &program->bytes, &program->size, NULL));
    program->module = module_open(program->path, NULL);
    assert_non_null(program->module);
}

static Program *build(const char *compiler, const char *source) {
    Program *program = g_new0(Program, 1);
    program->folder = scratch_new();
    program->path = g_build_filename(program->folder, "program", NULL);
    g_autofree char *command =
        g_strdup_printf("cp \"$ROOT\"/tests/programs/symbols/%s . && %s %s -o program", source, compiler, source);
    reopen_after(program, command);
    return program;
}

/* The first symbol whose name holds `part`, and its offset in the file. */
static Symbol find_symbol(const Program *program, const char *part, size_t *offset) {
    for (*offset = 0; *offset < program->size; ++*offset) {
        uint64_t address = 0;
        size_t count = 0;
        if (!module_address_of_offset(program->module, *offset, &address))
            continue;
        const Symbol *symbols = module_symbols_at(program->module, address, &count);
        if (count && strstr(symbols->name, part))
            return *symbols;
    }
    fail_msg("no symbol like %s", part);
    return (Symbol){0};
}

static uint64_t address_of(const Program *program, const char *part) {
    size_t offset = 0;
    return find_symbol(program, part, &offset).address;
}

/* As in "twice places.c:3 < inlining places.c:9". */
static char *chain_at(const Module *module, uint64_t address) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    module_frames(module, address, frames);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        assert_int_equal(frame->offset, address);
        g_string_append_printf(text, "%s%s", i ? " < " : "", frame->function ? frame->function : "?");
        if (frame->line)
            g_string_append_printf(text, " %s:%d", frame->file, frame->line);
    }
    return g_string_free(text, false);
}

static void assert_chain(const Program *program, uint64_t address, const char *wanted) {
    g_autofree char *chain = chain_at(program->module, address);
    assert_string_equal(chain, wanted);
}

static void assert_has_chain(const Program *program, const char *function, const char *wanted) {
    size_t offset = 0;
    Symbol symbol = find_symbol(program, function, &offset);
    g_autoptr(GString) chains = g_string_new("\n");
    for (uint64_t i = 0; i < symbol.size; i++) {
        g_autofree char *chain = chain_at(program->module, symbol.address + i);
        g_string_append_printf(chains, "%s\n", chain);
    }
    g_autofree char *line = g_strdup_printf("\n%s\n", wanted);
    assert_contains(chains->str, line);
}

static int16_t dwarf_number(ZydisRegister reg) {
    static const int16_t first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5}; /* the x86-64 ABI's order is not the encoding's */
    int16_t id = (uint8_t)ZydisRegisterGetId(reg);
    switch (ZydisRegisterGetClass(reg)) {
    case ZYDIS_REGCLASS_XMM:
        return 17 + id;
    case ZYDIS_REGCLASS_GPR64:
        return id < 8 ? first_eight[id] : id;
    case ZYDIS_REGCLASS_GPR32:
        return id;
    default:
        return -1;
    }
}

static Operand describe(const ZydisDecodedOperand *operand, uint64_t address, uint64_t next) {
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
        return (Operand){.reg = dwarf_number(operand->reg.value), .base = -1};
    return (Operand){
        .reg = -1,
        .base = dwarf_number(operand->mem.base),
        .loaded = true,
        .indexed = operand->mem.index != ZYDIS_REGISTER_NONE,
        .displacement = operand->mem.disp.value + (int64_t)(operand->mem.base == ZYDIS_REGISTER_RIP ? next : 0),
        .load_address = address,
    };
}

static bool is_watched(ZydisMnemonic mnemonic, const ZydisDecodedOperand *operand) {
    bool is_load =
        mnemonic == ZYDIS_MNEMONIC_MOVSD || mnemonic == ZYDIS_MNEMONIC_FLD || mnemonic == ZYDIS_MNEMONIC_FDIV;
    return (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) &&
           (mnemonic == ZYDIS_MNEMONIC_DIVSD || (is_load && operand->type == ZYDIS_OPERAND_TYPE_MEMORY));
}

/* `wanted` lists, in order, the names of what the function loads and divides. */
static void assert_names(const Program *program, const char *function, const char *wanted) {
    size_t offset = 0;
    Symbol symbol = find_symbol(program, function, &offset);
    ZydisMachineMode mode =
        module_is_32_bit(program->module) ? ZYDIS_MACHINE_MODE_LEGACY_32 : ZYDIS_MACHINE_MODE_LONG_64;
    g_autoptr(GString) names = g_string_new(NULL);
    ZydisDisassembledInstruction code;
    for (uint64_t at = 0; at < symbol.size; at += code.info.length) {
        uint64_t address = symbol.address + at;
        assert_true(
            ZYAN_SUCCESS(ZydisDisassembleIntel(mode, address, program->bytes + offset + at, symbol.size - at, &code)));
        for (int i = 0; i < code.info.operand_count_visible; i++) {
            if (!is_watched(code.info.mnemonic, &code.operands[i]))
                continue;
            Operand operand = describe(&code.operands[i], address, address + code.info.length);
            g_autofree char *name = module_name_operand(program->module, address, &operand);
            if (name)
                g_string_append_printf(names, "%s%s", names->len ? " " : "", name);
        }
    }
    assert_string_equal(names->str, wanted);
}

static void inline_frames_from_every_compiler(void **state G_GNUC_UNUSED) {
    static const char *const compilers[] = {
        "gcc -O0 -g",
        "gcc -O2 -g",
        "gcc -O2 -gdwarf-4",
        "gcc -O2 -g -m32",
        "gcc -O2 -g -flto",
        "gcc -O2 -g -gz",
        "gcc -O2 -g -gsplit-dwarf",
        "gcc -O2 -g -ffunction-sections -Wl,--gc-sections",
        "clang-19 -O2 -g",
        "clang-19 -O1 -gdwarf-4",
        "clang-19 -O2 -g -m32",
        "clang-19 -O2 -gline-tables-only",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Program) program = build(compilers[i], "places.c");
        assert_int_equal(module_is_32_bit(program->module), strstr(compilers[i], "-m32") != NULL);
        assert_has_chain(program, "inlining", "twice places.c:3 < inlining places.c:9");
        assert_has_chain(program, "inlining", "inlining places.c:9");
    }
}

static void operands_in_optimised_code(void **state G_GNUC_UNUSED) {
    static const char *const compilers[] = {"gcc -O1 -g", "gcc -O1 -gdwarf-4", "clang-19 -O1 -g"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Program) program = build(compilers[i], "places.c");
        assert_names(program, "registers", "day rate");
        assert_names(program, "pointers", "p->mass x[] p->position[2] *w w[3]");
        assert_names(program, "derived", "p[1].mass");
        assert_names(program, "statics", "heights[7] comet.position[1] grid[2][1]");
        assert_names(program, "stack", "local.mass local.position[1]");
        assert_null(module_name_datum(program->module, address_of(program, "main")));
    }
}

static void operands_on_the_stack(void **state G_GNUC_UNUSED) {
    static const char *const compilers[] = {"gcc -O0 -g", "clang-19 -O0 -g", "gcc -O1 -g -m32",
                                            "gcc -O1 -g -m32 -fno-asynchronous-unwind-tables"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Program) program = build(compilers[i], "places.c");
        assert_names(program, "registers", "day rate");
        assert_names(program, "stack", "local.mass local.position[1]");
    }
}

static void x87_registers_get_no_name(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gcc -O2 -g -m32", "places.c");
    size_t offset = 0;
    Symbol symbol = find_symbol(program, "running", &offset);
    for (uint64_t i = 0; i < symbol.size; i++)
        for (int16_t reg = 11; reg <= 18; reg++)
            assert_null(module_name_operand(program->module, symbol.address + i, &(Operand){.reg = reg, .base = -1}));
}

static void cplusplus_names(void **state G_GNUC_UNUSED) {
    static const char *const compilers[] = {"g++ -O1 -g", "clang++-19 -O1 -g", "g++ -O1 -g -flto"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Program) program = build(compilers[i], "classes.cpp");
        assert_has_chain(program, "slope", "mesh::Grid::slope classes.cpp:11");
        assert_has_chain(program, "EltE", "mesh::Grid::operator< classes.cpp:14");
        assert_has_chain(program, "clEd", "mesh::hidden::{lambda}::operator() classes.cpp:20");
        assert_names(program, "slope", "this->spacing other.cells[2]");
        reopen_after(program, "strip --strip-debug program");
        assert_has_chain(program, "slope", "mesh::Grid::slope");
    }
}

static void fortran_names(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gfortran -O1 -g -fno-inline", "module.f90");
    assert_has_chain(program, "pressure", "pressure module.f90:8");
    assert_has_chain(program, "MAIN__", "survey module.f90:17");
    assert_names(program, "pressure", "density layers(3) depth(1,2)");
}

static void symbols_are_made_plain(void **state G_GNUC_UNUSED) {
    static const char *const pairs[][2] = {
        {"solve.constprop.0.isra.0", "solve"},
        {".omp_outlined.", ".omp_outlined."},
        {"__strata_MOD_pressure", "pressure"},
        {"_Z3maxIdET_S0_S0_.cold", "max"},
        {"_ZN12_GLOBAL__N_14stepEv", "step"},
        {"_Z4nameB5cxx11v", "name"},
        {"_ZlsIdERSoS0_RK3VecIT_E", "operator<<"},
        {"_ZNK3VecIdEgtERKS0_", "Vec::operator>"},
        {"_ZNK3VecIdEcvdEv", "Vec::operator double"},
        {"_ZN3VecIdED2Ev", "Vec::~Vec"},
        {"_Znam", "operator new[]"},
        {"_ZZNK4Grid3runEvENKUldE_clEd", "Grid::run::{lambda}::operator()"},
        {"_Zbroken", "_Zbroken"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *name = plain_name_of_symbol(pairs[i][0]);
        assert_string_equal(name, pairs[i][1]);
    }
}

static void stripped_library(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gcc -O1 -shared -fPIC -fno-toplevel-reorder", "library.c");
    uint64_t internal = address_of(program, "internal"), handwritten = address_of(program, "handwritten");
    assert_chain(program, internal + 1, "internal");
    assert_chain(program, handwritten + 2, "handwritten");
    reopen_after(program, "strip program");
    must_run(program->folder, "rm program");
    assert_chain(program, internal + 1, "?");
    assert_chain(program, handwritten, "handwritten");

    size_t count = 0;
    uint64_t exported = address_of(program, "exported");
    const Symbol *aliases = module_symbols_at(program->module, exported, &count);
    assert_int_equal(count, 2);
    assert_string_equal(aliases[1].name, "__exported_alias");
    assert_chain(program, exported + 1, "exported");
    assert_true(module_symbol_covering(program->module, address_of(program, "chosen"))->is_ifunc);
}

static void segments(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gcc -shared -fPIC", "library.c");
    assert_true(module_is_read_only(program->module, address_of(program, "motto")));
    assert_false(module_is_read_only(program->module, address_of(program, "scribble")));
    assert_true(module_holds(program->module, address_of(program, "scribble")));
    assert_false(module_holds(program->module, 1 << 30));
    assert_true(module_has_constant(program->module, "look for", 8));
    assert_false(module_has_constant(program->module, "overlook", 8));
}

#define SPLIT_OFF "objcopy --only-keep-debug program p.debug && objcopy -S --add-gnu-debuglink=p.debug program"

static void debug_link_must_match(void **state G_GNUC_UNUSED) {
    static const char *const compilers[] = {"gcc -O1 -g -Wl,--build-id", "gcc -O1 -g -Wl,--build-id=none"};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(Program) program = build(compilers[i], "places.c");
        uint64_t address = address_of(program, "registers");
        reopen_after(program, SPLIT_OFF " && mkdir .debug && mv p.debug .debug");
        assert_chain(program, address, "registers places.c:21");
        reopen_after(program, "gcc -O0 -g places.c -o .debug/p.debug");
        assert_chain(program, address, "?");
    }
}

static void debug_file_by_build_id(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gcc -g -Wl,--build-id=0x0123456789abcdef", "places.c");
    reopen_after(program, SPLIT_OFF " && mkdir -p .build-id/01 && mv p.debug .build-id/01/23456789abcdef.debug");
    g_autoptr(ElfFile) file = elf_file_open(program->path, NULL);
    g_autoptr(ElfFile) found = elf_file_find_debug(file, program->path, program->folder);
    assert_non_null(found);
    assert_null(elf_file_find_debug(file, program->path, "/nonexistent"));
}

static void other_files_are_refused(void **state G_GNUC_UNUSED) {
    static const char *const paths[] = {"Makefile", "tests", "/dev/null", "no such file"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(module_open(paths[i], &error));
        assert_contains(error->message, paths[i]);
    }
}

static void ask_everything(const Module *module, uint64_t code, uint64_t data) {
    for (uint64_t i = 0; i < 256; i += 4) {
        g_free(chain_at(module, code + i));
        g_free(module_name_datum(module, data + i));
        Operand operand = {
            .reg = 17, .base = 4 + i / 4 % 4, .loaded = true, .displacement = 8, .load_address = code + i};
        g_free(module_name_operand(module, code + i, &operand));
    }
    module_has_constant(module, "absent", 6);
}

static void damaged_files_do_not_crash(void **state G_GNUC_UNUSED) {
    g_autoptr(Program) program = build("gcc -O1 -g -Wl,-z,noseparate-code,-z,norelro", "places.c");
    g_autofree char *path = g_build_filename(program->folder, "damaged", NULL);
    uint64_t code = address_of(program, "inlining");
    g_autoptr(Ran) nm = run_shell(program->folder, "nm program | grep grid");
    uint64_t data = g_ascii_strtoull(nm->out, NULL, 16);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int opened = 0;
    for (int round = 0; round < 500; round++) {
        g_autofree char *bytes = g_memdup2(program->bytes, program->size);
        for (int i = 0; i < 20; i++)
            bytes[g_rand_int_range(random, 0, (gint32)program->size)] = (char)g_rand_int(random);
        gssize size = round % 10 ? (gssize)program->size : g_rand_int_range(random, 0, (gint32)program->size);
        assert_true(g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
        g_autoptr(Module) module = module_open(path, NULL);
        opened += module != NULL;
        if (module)
            ask_everything(module, code, data);
    }
    assert_true(opened > 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inline_frames_from_every_compiler),
        cmocka_unit_test(operands_in_optimised_code),
        cmocka_unit_test(operands_on_the_stack),
        cmocka_unit_test(x87_registers_get_no_name),
        cmocka_unit_test(cplusplus_names),
        cmocka_unit_test(fortran_names),
        cmocka_unit_test(symbols_are_made_plain),
        cmocka_unit_test(stripped_library),
        cmocka_unit_test(segments),
        cmocka_unit_test(debug_link_must_match),
        cmocka_unit_test(debug_file_by_build_id),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(damaged_files_do_not_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
