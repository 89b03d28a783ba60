/* How the outcome of a comparison is encoded: in immediates, in the flags, and in the conditions that test them. */
#include "x86/semantics.h"

unsigned x86_relations_of_immediate(uint8_t immediate) {
    enum {
        LESS = 1 << RELATION_LESS,
        EQUAL = 1 << RELATION_EQUAL,
        UNORDERED = 1 << RELATION_UNORDERED,
        ALL = (1 << RELATIONS) - 1
    };
    static const uint8_t basic[] = {EQUAL, LESS, LESS | EQUAL, UNORDERED};
    /* Bit 2 negates, bit 3 gives the other answer for NaN, and bit 4 only changes which NaNs signal. */
    return basic[immediate & 3] ^ (immediate & 4 ? ALL : 0) ^ (immediate & 8 ? UNORDERED : 0);
}

uint8_t x86_flags_of_relation(Relation relation) {
    static const uint8_t flags[RELATIONS] = {
        [RELATION_LESS] = ZYDIS_CPUFLAG_CF,
        [RELATION_EQUAL] = ZYDIS_CPUFLAG_ZF,
        [RELATION_UNORDERED] = ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_PF,
    };
    return flags[relation];
}

bool x86_condition_holds(uint8_t condition, unsigned flags) {
    bool carry = flags & ZYDIS_CPUFLAG_CF, zero = flags & ZYDIS_CPUFLAG_ZF, parity = flags & ZYDIS_CPUFLAG_PF;
    bool sign = flags & ZYDIS_CPUFLAG_SF, overflow = flags & ZYDIS_CPUFLAG_OF;
    const bool holds[] = {
        overflow, carry, zero, carry || zero, sign, parity, sign != overflow, zero || sign != overflow};
    return holds[condition / 2] != (condition & 1);
}
