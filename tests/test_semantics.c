/* Checks each row of the x86 table, in every form, against the processor and against MPFR.
 * Rows that this processor lacks are counted, and run wherever it has them. */
#include "support/reference.h"
#include "support/trial.h"
#include <math.h>

enum { SEED = 20, TRIALS_PER_FORM = 24, MOST_COMPLAINTS = 40 };

/* These need a whole program, and have their tests in test_replay_flow.c. */
static bool needs_a_program(Kind kind) {
    return kind == KIND_CALL || kind == KIND_RETURN || kind == KIND_INDIRECT_JUMP || kind == KIND_SYSTEM_CALL ||
           kind == KIND_CLOCK || kind == KIND_SAVE_STATE || kind == KIND_RESTORE_STATE ||
           kind == KIND_LOAD_X87_ENVIRONMENT;
}

/* Every row, and the computations that get their meaning without one. */
static bool is_wanted(const Decoded *insn) {
    const Meaning *row = x86_row(insn->info.mnemonic);
    ZydisInstructionCategory category = insn->info.meta.category;
    if (category == ZYDIS_CATEGORY_STRINGOP && insn->info.mnemonic == ZYDIS_MNEMONIC_CMPSD)
        return false;
    if (row)
        return !needs_a_program(row->kind) && row->kind != KIND_BRANCH &&
               !(row->kind == KIND_LEAVE && insn->info.operand_width == 16);
    if (insn->info.mnemonic == ZYDIS_MNEMONIC_DIV || insn->info.mnemonic == ZYDIS_MNEMONIC_IDIV) /* They trap. */
        return false;
    bool is_plain = category == ZYDIS_CATEGORY_BINARY || category == ZYDIS_CATEGORY_LOGICAL ||
                    category == ZYDIS_CATEGORY_BMI2 || category == ZYDIS_CATEGORY_KMASK;
    return is_plain || (category != ZYDIS_CATEGORY_AMD3DNOW && x86_is_vector(x86_form(insn).meaning->kind));
}

/* A register or the memory, after the instruction. */
typedef struct {
    Slot slot;
    size_t size;
    const Cell *cells;
} Holder;

static GArray *list_holders(Trial *trial, Cell memory[STATE_MEMORY]) {
    GArray *holders = g_array_new(false, false, sizeof(Holder));
    shadow_get(trial->thread->memory, processor_memory(), memory, STATE_MEMORY);
    g_array_append_val(holders, ((Holder){{.kind = SLOT_MEMORY}, STATE_MEMORY, memory}));
    for (uint8_t i = 0; i < 8; i++) {
        const Slot slots[] = {{SLOT_VECTOR, i, processor_vector_size(), 0},
                              {SLOT_VECTOR, VECTOR_MM0 + i, trial->uses_mmx ? 8 : 0, 0},
                              {SLOT_GENERAL, i, i == GENERAL_SP ? 0 : 8, 0}};
        for (size_t j = 0; j < G_N_ELEMENTS(slots); j++)
            g_array_append_val(holders, ((Holder){slots[j], slots[j].size, trial_cells(trial, slots[j])}));
    }
    return holders;
}

static uint8_t byte_of_node(const Node *node, unsigned index) {
    return (index < 8 ? node->bits : node->exponent) >> index % 8 * 8;
}

static const char *check_bytes(Trial *trial, const Holder *holder) {
    const uint8_t *real = state_register(&trial->after, holder->slot);
    if (holder->slot.kind == SLOT_VECTOR &&
        memcmp(real, trial->thread->cpu.vectors[holder->slot.number].value, holder->size) != 0)
        return "a vector register has another value than the processor's";
    for (size_t i = 0; i < holder->size; i++) {
        Cell cell = holder->cells[i];
        if (cell && cell_tag(cell) < TAG_DERIVED &&
            byte_of_node(&trial->replay->graph->nodes[cell_number(cell)], cell_tag(cell)) != real[i])
            return "a byte is not that of the node that its cell names";
    }
    return NULL;
}

static unsigned top_of(const State *state) {
    return state->fx.status >> 11 & 7;
}

static bool x87_holds(const State *state, unsigned i) {
    return state->fx.tags >> (top_of(state) + i) % 8 & 1;
}

static const char *check_x87(Trial *trial) {
    const State *after = &trial->after;
    if (trial->thread->cpu.x87.top % 8 != top_of(after) || trial->thread->cpu.x87.control != after->fx.control)
        return "the x87's top or control word is wrong";
    for (unsigned i = 0; i < 8; i++) {
        const X87Register *reg = x87_register(trial->thread, i);
        long double of_node = node_value(&trial->replay->graph->nodes[reg->node]);
        if (x87_holds(after, i) && memcmp(&reg->value, after->fx.stack[i], 10) != 0)
            return "an x87 register has another value than the processor's";
        if (x87_holds(after, i) && reg->node && of_node != reg->value && !(isnan(of_node) && isnan(reg->value)))
            return "an x87 register does not have its node's value";
    }
    return NULL;
}

static const char *check_flags(Trial *trial) {
    enum { TELLING = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_PF };
    const Graph *graph = trial->replay->graph;
    const Meaning *meaning = trial->form.meaning;
    unsigned flags = trial->form.result_count ? trial->after.flags : trial->after.fx.status >> 8;
    if ((meaning->kind == KIND_COMPARE_FLAGS || meaning->kind == KIND_X87_COMPARE) &&
        x86_flags_of_relation(graph->nodes[graph->count - 1].bits) != (flags & TELLING))
        return "the flags do not show the relation";
    Slot result = trial->form.results[0];
    if (trial->specimen.decoded.info.meta.category == ZYDIS_CATEGORY_SETCC &&
        state_register(&trial->after, result)[result.kind == SLOT_MEMORY ? AT_SI : result.offset] !=
            x86_condition_holds(meaning->condition, trial->before.flags))
        return "the condition is wrong";
    return (trial->thread->cpu.mxcsr ^ trial->after.fx.mxcsr) & 0xe040 ? "MXCSR is wrong" : NULL;
}

static bool leads_to(const Graph *graph, NodeId id, NodeId leaf) {
    for (int i = 0; id > leaf && i < op_arity(graph->nodes[id].op); i++)
        if (leads_to(graph, graph->nodes[id].in[i], leaf))
            return true;
    return id == leaf;
}

static bool is_same_holder(Slot a, Slot b) {
    return a.kind == b.kind && a.number == b.number;
}

/* What only chooses between values is no part of their dataflow. */
static bool only_steers(const Trial *trial, Slot holder) {
    const Form *form = &trial->form;
    const Meaning *meaning = form->meaning;
    ZydisMnemonic mnemonic = trial->specimen.decoded.info.mnemonic;
    switch (meaning->kind) {
    case KIND_SHUFFLE:
        return x86_has(form, TRAIT_SIGNED) ||
               (x86_shuffle_control(form) >= 0 && is_same_holder(holder, form->sources[x86_shuffle_control(form)]));
    case KIND_MASKED_MOVE:
        return is_same_holder(holder, form->sources[0]);
    case KIND_GATHER:
    case KIND_SCATTER:
        return is_same_holder(holder, form->index) || is_same_holder(holder, form->sources[1]);
    case KIND_INTEGER_LANES: /* the count of a shift */
        return meaning->sources == 1 && !form->has_immediate && is_same_holder(holder, form->sources[1]);
    default:
        return meaning->kind == KIND_SELECT || meaning->kind == KIND_LOGIC || meaning->kind == KIND_COMPARE_EXCHANGE ||
               mnemonic == ZYDIS_MNEMONIC_CMPXCHG || mnemonic == ZYDIS_MNEMONIC_FBLD ||
               mnemonic == ZYDIS_MNEMONIC_FBSTP;
    }
}

static bool is_operand(const Trial *trial, const Planted *planted) {
    const Form *form = &trial->form;
    if (planted->holder.kind == SLOT_MEMORY)
        return planted->bytes < trial->before.memory + AT_SI + form->memory_size;
    return planted->holder.number % 8 <= 3 && (planted->holder.kind == SLOT_X87) == x86_is_x87(form->meaning->kind) &&
           (planted->holder.kind == SLOT_GENERAL || form->meaning->kind >= KIND_MOVE || !form->meaning->kind);
}

/* Changes one bit of one operand. Whatever the processor then does differently must stem from that operand. */
static const char *check_dependence(Trial *trial, const GArray *holders, const Planted *planted, GRand *random) {
    const Graph *graph = trial->replay->graph;
    State before = trial->before, after;
    size_t bit = g_rand_int_range(random, 0, planted->size == 10 ? 63 : 8 * planted->size);
    ((uint8_t *)&before)[planted->bytes - (uint8_t *)&trial->before + bit / 8] ^= 1 << bit % 8;
    assert_true(processor_run(&trial->specimen, &before, &after));
    for (guint i = 0; i < holders->len; i++) {
        const Holder *holder = &g_array_index(holders, Holder, i);
        const uint8_t *first = state_register(&trial->after, holder->slot),
                      *second = state_register(&after, holder->slot);
        for (size_t at = 0; at < holder->size; at++)
            if (first[at] != second[at] && !leads_to(graph, cell_node(holder->cells[at]), planted->node))
                return "a byte depends on an operand that its node does not";
    }
    for (unsigned i = 0; !trial->uses_mmx && top_of(&after) == top_of(&trial->after) && i < 8; i++)
        if (x87_holds(&after, i) && memcmp(after.fx.stack[i], trial->after.fx.stack[i], 10) != 0 &&
            !leads_to(graph, x87_register(trial->thread, i)->node, planted->node))
            return "an x87 register depends on an operand that its node does not";
    return NULL;
}

static const char *check_trial(Trial *trial, GRand *random) {
    enum { OPERANDS_CHANGED = 6 };
    Cell memory[STATE_MEMORY];
    g_autoptr(GArray) holders = list_holders(trial, memory);
    const char *complaint = trial->uses_mmx ? NULL : check_x87(trial);
    for (guint i = 0; i < holders->len && !complaint; i++)
        complaint = check_bytes(trial, &g_array_index(holders, Holder, i));
    for (NodeId id = trial->first_made; id < trial->replay->graph->count && !complaint; id++)
        complaint = reference_agrees(trial->replay->graph, id) ? NULL : "a node does not have its operation's value";
    for (guint changed = 0, tries = 0; changed < OPERANDS_CHANGED && tries < trial->planted->len && !complaint;
         tries++) {
        const Planted *planted =
            &g_array_index(trial->planted, Planted, g_rand_int_range(random, 0, trial->planted->len));
        if (is_operand(trial, planted) && !only_steers(trial, planted->holder)) {
            complaint = check_dependence(trial, holders, planted, random);
            changed++;
        }
    }
    return complaint ? complaint : check_flags(trial);
}

static void complain(const Trial *trial, const char *complaint) {
    g_autofree char *text = specimen_text(&trial->specimen);
    print_error("%s (MXCSR %#x, x87 control %#x): %s\n", text, trial->before.fx.mxcsr, trial->before.fx.control,
                complaint);
    const Graph *graph = trial->replay->graph;
    for (NodeId id = trial->first_made; id < graph->count; id++) {
        if (reference_agrees(graph, id))
            continue;
        for (int i = 0; i < op_arity(graph->nodes[id].op); i++)
            graph_dump_node(graph, graph->nodes[id].in[i], stderr);
        graph_dump_node(graph, id, stderr);
        break;
    }
}

typedef enum { NOT_FOUND, LACKING, RIGHT, WRONG } Outcome;

static Outcome check_form(const Specimen *specimen, GRand *random) {
    Replay *replay = replay_new(1 << 12, NULL);
    Outcome outcome = RIGHT;
    for (int i = 0; i < TRIALS_PER_FORM && outcome == RIGHT; i++) {
        Trial trial;
        outcome = trial_run(&trial, replay, specimen, random, i % 6 != 5) ? RIGHT : LACKING;
        const char *complaint = outcome == RIGHT ? check_trial(&trial, random) : NULL;
        if (complaint) {
            complain(&trial, complaint);
            outcome = WRONG;
        }
        trial_end(&trial);
    }
    recording_free(replay_finish(replay));
    return outcome;
}

static void each_row_does_what_the_processor_does(void **state) {
    const GArray *specimens = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Outcome rows[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {0};
    unsigned forms[WRONG + 1] = {0}, row_counts[WRONG + 1] = {0};
    for (guint i = 0; i < specimens->len && forms[WRONG] < MOST_COMPLAINTS; i++) {
        const Specimen *specimen = &g_array_index(specimens, Specimen, i);
        bool is_too_wide =
            specimen->decoded.info.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && processor_vector_size() < 64;
        Outcome outcome = is_too_wide ? LACKING : check_form(specimen, random);
        rows[specimen->decoded.info.mnemonic] = MAX(rows[specimen->decoded.info.mnemonic], outcome);
        forms[outcome]++;
    }
    assert_int_equal(forms[WRONG], 0);
    for (ZydisMnemonic mnemonic = 0; mnemonic <= ZYDIS_MNEMONIC_MAX_VALUE; mnemonic++) {
        const Meaning *row = x86_row(mnemonic);
        if (!row || needs_a_program(row->kind) || row->kind == KIND_BRANCH)
            continue;
        if (rows[mnemonic] == NOT_FOUND)
            print_error("no form of %s was found\n", ZydisMnemonicGetString(mnemonic));
        row_counts[rows[mnemonic]]++;
    }
    print_message("checked %u rows and %u forms; skipped %u rows and %u forms that this processor lacks\n",
                  row_counts[RIGHT], forms[RIGHT], row_counts[LACKING], forms[LACKING]);
    assert_int_equal(row_counts[NOT_FOUND], 0);
}

/* This holds the rows for AVX-512 to a second opinion even where they cannot run. */
static void masks_cover_the_lanes_that_the_decoder_says(void **state) {
    const GArray *specimens = *state;
    unsigned mistakes = 0;
    for (guint i = 0; i < specimens->len; i++) {
        const Specimen *specimen = &g_array_index(specimens, Specimen, i);
        const ZydisDecodedOperand *result = specimen->decoded.operands;
        Form form = x86_form(&specimen->decoded);
        if (form.mask && form.meaning->element && form.results[0].kind != SLOT_GENERAL &&
            form.element != result->element_size / 8) {
            g_autofree char *text = specimen_text(specimen);
            print_error("%s has lanes of %d bytes, not %d\n", text, result->element_size / 8, form.element);
            mistakes++;
        }
    }
    assert_int_equal(mistakes, 0);
}

static void jumps_are_taken_when_their_conditions_hold(void **state G_GNUC_UNUSED) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (uint8_t opcode = 0x70; opcode < 0x80; opcode++) {
        Specimen jump = {.bytes = {opcode, 2, 0xb0, 1}}; /* over `mov al, 1` */
        assert_true(
            ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, jump.bytes, 2, &jump.decoded.info, jump.decoded.operands)));
        const Meaning *row = x86_row(jump.decoded.info.mnemonic);
        assert_int_equal(row->kind, KIND_BRANCH);
        jump.decoded.info.length = 4;
        for (unsigned flags = 0; flags <= 0x8c5; flags++) {
            State before = {.flags = flags, .fx = {.control = 0x37f, .mxcsr = 0x1f80}}, after;
            if (flags & ~0x8c5)
                continue;
            assert_true(processor_run(&jump, &before, &after));
            assert_int_equal(!after.generals[GENERAL_AX], x86_condition_holds(row->condition, flags));
        }
    }
}

static int find_specimens(void **state) {
    *state = specimens_find(is_wanted);
    return 0;
}

static int free_specimens(void **state) {
    g_array_unref(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_does_what_the_processor_does),
        cmocka_unit_test(masks_cover_the_lanes_that_the_decoder_says),
        cmocka_unit_test(jumps_are_taken_when_their_conditions_hold),
    };
    return cmocka_run_group_tests(tests, find_specimens, free_specimens);
}
