/* decoded.h: one x86 instruction, as Zydis describes it. */
#pragma once
#include <Zydis/Zydis.h>

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;
