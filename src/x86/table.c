/* The semantics table. Supporting another instruction usually means one more row; the tests find it by themselves. */
#include "x86/semantics.h"

// clang-format off
#define ROW(name, ...) [ZYDIS_MNEMONIC_##name] = {__VA_ARGS__}
/* An SSE instruction and its VEX and EVEX twin. */
#define TWINS(name, ...) ROW(name, __VA_ARGS__), ROW(V##name, __VA_ARGS__)

#define SINGLES .type = TYPE_F32, .from = TYPE_F32, .element = 4, .from_element = 4
#define DOUBLES .type = TYPE_F64, .from = TYPE_F64, .element = 8, .from_element = 8
#define PACKED(rows, name, ...) rows(name##PS, SINGLES, __VA_ARGS__), rows(name##PD, DOUBLES, __VA_ARGS__)
#define SCALAR(rows, name, ...) rows(name##SS, SINGLES, .traits = TRAIT_SCALAR, __VA_ARGS__), \
                                rows(name##SD, DOUBLES, .traits = TRAIT_SCALAR, __VA_ARGS__)
#define FLOATS(rows, name, ...) PACKED(rows, name, __VA_ARGS__), SCALAR(rows, name, __VA_ARGS__)

#define ONE_SOURCE .sources = 1, .inputs = {0}
#define TWO_SOURCES .sources = 2, .inputs = {0, 1}
/* A scalar function of one input takes its upper lanes from another source. */
#define SECOND_SOURCE .sources = 2, .inputs = {1}
#define BINARY(name, operation) FLOATS(TWINS, name, .kind = KIND_ARITHMETIC, .op = (operation), TWO_SOURCES)
#define UNARY(rows, name, ...) PACKED(rows, name, ONE_SOURCE, __VA_ARGS__), SCALAR(rows, name, SECOND_SOURCE, __VA_ARGS__)
#define ESTIMATE(name, operation) \
    TWINS(name##PS, SINGLES, .kind = KIND_ARITHMETIC, .op = (operation), ONE_SOURCE), \
    TWINS(name##SS, SINGLES, .kind = KIND_ARITHMETIC, .op = (operation), SECOND_SOURCE, .traits = TRAIT_SCALAR), \
    UNARY(ROW, V##name##14, .kind = KIND_ARITHMETIC, .op = (operation))
/* The digits name the operands that are multiplied and added, from 1. */
#define FUSED(shapes, name, ...) \
    shapes(ROW, name##132, .kind = KIND_ARITHMETIC, .sources = 3, .inputs = {0, 2, 1}, __VA_ARGS__), \
    shapes(ROW, name##213, .kind = KIND_ARITHMETIC, .sources = 3, .inputs = {1, 0, 2}, __VA_ARGS__), \
    shapes(ROW, name##231, .kind = KIND_ARITHMETIC, .sources = 3, .inputs = {1, 2, 0}, __VA_ARGS__)

/* The lanes of conversions. A general register or its memory form is as wide as the operand. */
#define TO_F16 .type = TYPE_F16, .element = 2
#define TO_F32 .type = TYPE_F32, .element = 4
#define TO_F64 .type = TYPE_F64, .element = 8
#define TO_I32 .type = TYPE_INT, .element = 4
#define TO_I64 .type = TYPE_INT, .element = 8
#define TO_GENERAL .type = TYPE_INT
#define FROM_F16 .from = TYPE_F16, .from_element = 2
#define FROM_F32 .from = TYPE_F32, .from_element = 4
#define FROM_F64 .from = TYPE_F64, .from_element = 8
#define FROM_I32 .from = TYPE_INT, .from_element = 4
#define FROM_I64 .from = TYPE_INT, .from_element = 8
#define FROM_GENERAL .from = TYPE_INT
#define CONVERT(source, result, how) .kind = KIND_CONVERT, FROM_##source, TO_##result, .traits = (how)
#define TO_INTEGER(rows, prefix, name, source, result, how) \
    rows(prefix##name, CONVERT(source, result, how), ONE_SOURCE), \
    rows(prefix##T##name, CONVERT(source, result, (how) | TRAIT_TRUNCATES), ONE_SOURCE)

#define MOVE(lane) .kind = KIND_MOVE, .sources = 1, .element = (lane)
#define MOVE_LOW(lane) MOVE(lane), .traits = TRAIT_SCALAR
#define CHUNKS(family, count, lane, chunk) \
    .kind = KIND_SHUFFLE, .shuffle = SHUFFLE_##family, .sources = (count), .element = (lane), .from_element = (chunk)
#define SHUFFLE(family, count, lane) CHUNKS(family, count, lane, lane)
#define EACH_FLOAT(rows, name, family, count) \
    rows(name##PS, SHUFFLE(family, count, 4)), rows(name##PD, SHUFFLE(family, count, 8))
#define EACH_INTEGER(name, family, count) \
    ROW(name##B, SHUFFLE(family, count, 1)), ROW(name##W, SHUFFLE(family, count, 2)), \
    ROW(name##D, SHUFFLE(family, count, 4)), ROW(name##Q, SHUFFLE(family, count, 8))
#define EACH_CHUNK(name, family, count) \
    ROW(name##128, SHUFFLE(family, count, 16)), \
    ROW(name##32X4, CHUNKS(family, count, 4, 16)), ROW(name##64X2, CHUNKS(family, count, 8, 16)), \
    ROW(name##32X8, CHUNKS(family, count, 4, 32)), ROW(name##64X4, CHUNKS(family, count, 8, 32))
#define UNPACKS(half, family) \
    EACH_FLOAT(TWINS, UNPCK##half, family, 2), \
    TWINS(PUNPCK##half##BW, SHUFFLE(family, 2, 1)), TWINS(PUNPCK##half##WD, SHUFFLE(family, 2, 2)), \
    TWINS(PUNPCK##half##DQ, SHUFFLE(family, 2, 4)), TWINS(PUNPCK##half##QDQ, SHUFFLE(family, 2, 8))
/* The inputs are the two tables and the indexes. */
#define TWO_TABLES(name, ...) \
    ROW(name##B, SHUFFLE(TWO_TABLES, 3, 1), __VA_ARGS__), ROW(name##W, SHUFFLE(TWO_TABLES, 3, 2), __VA_ARGS__), \
    ROW(name##D, SHUFFLE(TWO_TABLES, 3, 4), __VA_ARGS__), ROW(name##Q, SHUFFLE(TWO_TABLES, 3, 8), __VA_ARGS__), \
    ROW(name##PS, SHUFFLE(TWO_TABLES, 3, 4), __VA_ARGS__), ROW(name##PD, SHUFFLE(TWO_TABLES, 3, 8), __VA_ARGS__)
#define RESIZE(narrow_wide, wide_narrow, narrow, wide) \
    TWINS(PMOVZX##narrow_wide, CHUNKS(EXTEND, 1, wide, narrow)), \
    TWINS(PMOVSX##narrow_wide, CHUNKS(EXTEND, 1, wide, narrow), .traits = TRAIT_SIGNED), \
    ROW(VPMOV##wide_narrow, CHUNKS(TRUNCATE, 1, narrow, wide)), \
    ROW(VPMOVS##wide_narrow, CHUNKS(TRUNCATE, 1, narrow, wide), .traits = TRAIT_SIGNED), \
    ROW(VPMOVUS##wide_narrow, CHUNKS(TRUNCATE, 1, narrow, wide), .traits = TRAIT_SIGNED)
#define INDEXED(name, how, index) \
    ROW(V##name##PS, .kind = (how), .from = TYPE_F32, .element = 4, .from_element = (index)), \
    ROW(V##name##PD, .kind = (how), .from = TYPE_F64, .element = 8, .from_element = (index)), \
    ROW(VP##name##D, .kind = (how), .element = 4, .from_element = (index)), \
    ROW(VP##name##Q, .kind = (how), .element = 8, .from_element = (index))

#define TRUTH(table, lane, how) .kind = KIND_LOGIC, .sources = 2, .truth = (table), .element = (lane), .traits = (how)
#define LOGIC(name, table, how) \
    TWINS(name##PS, TRUTH(table, 4, how), .from = TYPE_F32), TWINS(name##PD, TRUTH(table, 8, how), .from = TYPE_F64), \
    TWINS(P##name, TRUTH(table, 4, how)), ROW(VP##name##D, TRUTH(table, 4, how)), ROW(VP##name##Q, TRUTH(table, 8, how))
#define LANES(count, lane, how) .kind = KIND_INTEGER_LANES, .sources = (count), .element = (lane), .traits = (how)
#define LANES_BWD(name, count, how) \
    TWINS(name##B, LANES(count, 1, how)), TWINS(name##W, LANES(count, 2, how)), TWINS(name##D, LANES(count, 4, how))
#define LANES_BWDQ(name, count, how) LANES_BWD(name, count, how), TWINS(name##Q, LANES(count, 8, how))
#define EXTREMES(name) LANES_BWD(name, 2, 0), ROW(V##name##Q, LANES(2, 8, 0))
/* A count in a register is left out of the sources: it is one number for all lanes. */
#define SHIFTS(name) \
    TWINS(name##W, LANES(1, 2, 0)), TWINS(name##D, LANES(1, 4, 0)), ROW(V##name##Q, LANES(1, 8, 0)), \
    ROW(V##name##VW, LANES(2, 2, 0)), ROW(V##name##VD, LANES(2, 4, 0)), ROW(V##name##VQ, LANES(2, 8, 0))

#define CONDITION(name, code) \
    ROW(J##name, .kind = KIND_BRANCH, .condition = (code)), \
    ROW(CMOV##name, .kind = KIND_CONDITIONAL_COPY, .condition = (code)), \
    ROW(SET##name, .kind = KIND_INTEGER, .traits = TRAIT_ADDITIVE, .condition = (code))
#define CONDITIONS(name, code) CONDITION(name, code), CONDITION(N##name, (code) + 1)
#define X87_CONDITIONS(name, code) \
    ROW(FCMOV##name, .kind = KIND_X87_CONDITIONAL_COPY, .condition = (code)), \
    ROW(FCMOVN##name, .kind = KIND_X87_CONDITIONAL_COPY, .condition = (code) + 1)
#define X87_BINARY(name, operation, how) \
    ROW(F##name, .kind = KIND_X87_ARITHMETIC, .op = (operation), .traits = (how)), \
    ROW(F##name##P, .kind = KIND_X87_ARITHMETIC, .op = (operation), .traits = (how), .pops = 1), \
    ROW(FI##name, .kind = KIND_X87_ARITHMETIC, .op = (operation), .traits = (how) | TRAIT_INTEGRAL)
#define X87_COMPARES(name, how) \
    ROW(name, .kind = KIND_X87_COMPARE, .traits = (how)), ROW(name##P, .kind = KIND_X87_COMPARE, .traits = (how), .pops = 1)
#define X87_FUNCTION(name, count, popped) ROW(name, .kind = KIND_X87_FUNCTION, .sources = (count), .pops = (popped))
#define IS(name, what) ROW(name, .kind = KIND_##what)
#define ADDITIVE(name, how) ROW(name, .kind = KIND_INTEGER, .traits = TRAIT_ADDITIVE | (how))

static const Meaning rows[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
    /* Floating-point arithmetic. The bits of an estimate vary between processors, so it must not become OP_DIV. */
    BINARY(ADD, OP_ADD), BINARY(SUB, OP_SUB), BINARY(MUL, OP_MUL), BINARY(DIV, OP_DIV),
    UNARY(TWINS, SQRT, .kind = KIND_ARITHMETIC, .op = OP_SQRT),
    ESTIMATE(RCP, OP_RCP_ESTIMATE), ESTIMATE(RSQRT, OP_RSQRT_ESTIMATE),
    FUSED(FLOATS, VFMADD, .op = OP_FMA), FUSED(FLOATS, VFMSUB, .op = OP_FMS),
    FUSED(FLOATS, VFNMADD, .op = OP_FNMA), FUSED(FLOATS, VFNMSUB, .op = OP_FNMS),
    FUSED(PACKED, VFMADDSUB, .op = OP_FMS, .odd_op = OP_FMA), FUSED(PACKED, VFMSUBADD, .op = OP_FMA, .odd_op = OP_FMS),
    PACKED(TWINS, ADDSUB, .kind = KIND_ARITHMETIC, .op = OP_SUB, .odd_op = OP_ADD, TWO_SOURCES),
    PACKED(TWINS, HADD, .kind = KIND_HORIZONTAL, .op = OP_ADD, TWO_SOURCES),
    PACKED(TWINS, HSUB, .kind = KIND_HORIZONTAL, .op = OP_SUB, TWO_SOURCES),
    PACKED(TWINS, DP, .kind = KIND_DOT_PRODUCT, TWO_SOURCES),
    UNARY(TWINS, ROUND, .kind = KIND_ROUND), UNARY(ROW, VRNDSCALE, .kind = KIND_ROUND, .op = OP_SCALE),

    /* Comparisons. */
    FLOATS(TWINS, MIN, .kind = KIND_SELECT, .relation = RELATION_LESS, TWO_SOURCES),
    FLOATS(TWINS, MAX, .kind = KIND_SELECT, .relation = RELATION_GREATER, TWO_SOURCES),
    FLOATS(TWINS, CMP, .kind = KIND_COMPARE_LANES, TWO_SOURCES),
    SCALAR(TWINS, COMI, .kind = KIND_COMPARE_FLAGS, TWO_SOURCES),
    SCALAR(TWINS, UCOMI, .kind = KIND_COMPARE_FLAGS, TWO_SOURCES),

    /* Conversions. */
    TWINS(CVTPS2PD, CONVERT(F32, F64, 0), ONE_SOURCE), TWINS(CVTSS2SD, CONVERT(F32, F64, TRAIT_SCALAR), SECOND_SOURCE),
    TWINS(CVTPD2PS, CONVERT(F64, F32, 0), ONE_SOURCE), TWINS(CVTSD2SS, CONVERT(F64, F32, TRAIT_SCALAR), SECOND_SOURCE),
    ROW(VCVTPH2PS, CONVERT(F16, F32, 0), ONE_SOURCE), ROW(VCVTPS2PH, CONVERT(F32, F16, 0), ONE_SOURCE),
    TWINS(CVTSI2SS, CONVERT(GENERAL, F32, TRAIT_SCALAR), SECOND_SOURCE),
    TWINS(CVTSI2SD, CONVERT(GENERAL, F64, TRAIT_SCALAR), SECOND_SOURCE),
    ROW(VCVTUSI2SS, CONVERT(GENERAL, F32, TRAIT_SCALAR | TRAIT_UNSIGNED), SECOND_SOURCE),
    ROW(VCVTUSI2SD, CONVERT(GENERAL, F64, TRAIT_SCALAR | TRAIT_UNSIGNED), SECOND_SOURCE),
    TWINS(CVTDQ2PS, CONVERT(I32, F32, 0), ONE_SOURCE), ROW(VCVTUDQ2PS, CONVERT(I32, F32, TRAIT_UNSIGNED), ONE_SOURCE),
    TWINS(CVTDQ2PD, CONVERT(I32, F64, 0), ONE_SOURCE), ROW(VCVTUDQ2PD, CONVERT(I32, F64, TRAIT_UNSIGNED), ONE_SOURCE),
    ROW(VCVTQQ2PS, CONVERT(I64, F32, 0), ONE_SOURCE), ROW(VCVTUQQ2PS, CONVERT(I64, F32, TRAIT_UNSIGNED), ONE_SOURCE),
    ROW(VCVTQQ2PD, CONVERT(I64, F64, 0), ONE_SOURCE), ROW(VCVTUQQ2PD, CONVERT(I64, F64, TRAIT_UNSIGNED), ONE_SOURCE),
    ROW(CVTPI2PS, CONVERT(I32, F32, 0), SECOND_SOURCE), ROW(CVTPI2PD, CONVERT(I32, F64, 0), ONE_SOURCE),
    TO_INTEGER(TWINS, CVT, SS2SI, F32, GENERAL, TRAIT_SCALAR), TO_INTEGER(TWINS, CVT, SD2SI, F64, GENERAL, TRAIT_SCALAR),
    TO_INTEGER(ROW, VCVT, SS2USI, F32, GENERAL, TRAIT_SCALAR | TRAIT_UNSIGNED),
    TO_INTEGER(ROW, VCVT, SD2USI, F64, GENERAL, TRAIT_SCALAR | TRAIT_UNSIGNED),
    TO_INTEGER(TWINS, CVT, PS2DQ, F32, I32, 0), TO_INTEGER(ROW, VCVT, PS2UDQ, F32, I32, TRAIT_UNSIGNED),
    TO_INTEGER(TWINS, CVT, PD2DQ, F64, I32, 0), TO_INTEGER(ROW, VCVT, PD2UDQ, F64, I32, TRAIT_UNSIGNED),
    TO_INTEGER(ROW, VCVT, PS2QQ, F32, I64, 0), TO_INTEGER(ROW, VCVT, PS2UQQ, F32, I64, TRAIT_UNSIGNED),
    TO_INTEGER(ROW, VCVT, PD2QQ, F64, I64, 0), TO_INTEGER(ROW, VCVT, PD2UQQ, F64, I64, TRAIT_UNSIGNED),
    TO_INTEGER(ROW, CVT, PS2PI, F32, I32, 0), TO_INTEGER(ROW, CVT, PD2PI, F64, I32, 0),

    /* Moves. Between registers `movss` and `movsd` merge; x86_form knows their other forms. */
    TWINS(MOVAPS, MOVE(4)), TWINS(MOVUPS, MOVE(4)), TWINS(MOVNTPS, MOVE(4)),
    TWINS(MOVAPD, MOVE(8)), TWINS(MOVUPD, MOVE(8)), TWINS(MOVNTPD, MOVE(8)),
    TWINS(MOVDQA, MOVE(4)), TWINS(MOVDQU, MOVE(4)), TWINS(MOVNTDQ, MOVE(4)), TWINS(MOVNTDQA, MOVE(4)), TWINS(LDDQU, MOVE(4)),
    ROW(VMOVDQA32, MOVE(4)), ROW(VMOVDQA64, MOVE(8)),
    ROW(VMOVDQU8, MOVE(1)), ROW(VMOVDQU16, MOVE(2)), ROW(VMOVDQU32, MOVE(4)), ROW(VMOVDQU64, MOVE(8)),
    TWINS(MOVD, MOVE_LOW(4)), TWINS(MOVQ, MOVE_LOW(8)), ROW(MOVNTSS, MOVE_LOW(4)), ROW(MOVNTSD, MOVE_LOW(8)),
    ROW(MOVNTQ, MOVE_LOW(8)), ROW(MOVQ2DQ, MOVE_LOW(8)), ROW(MOVDQ2Q, MOVE_LOW(8)),
    TWINS(MOVSS, SHUFFLE(MERGE_LOW, 2, 4), .traits = TRAIT_SCALAR), TWINS(MOVSD, SHUFFLE(MERGE_LOW, 2, 8), .traits = TRAIT_SCALAR),
    ROW(VMASKMOVPS, .kind = KIND_MASKED_MOVE, .element = 4), ROW(VMASKMOVPD, .kind = KIND_MASKED_MOVE, .element = 8),
    ROW(VPMASKMOVD, .kind = KIND_MASKED_MOVE, .element = 4), ROW(VPMASKMOVQ, .kind = KIND_MASKED_MOVE, .element = 8),
    INDEXED(GATHERD, KIND_GATHER, 4), INDEXED(GATHERQ, KIND_GATHER, 8),
    INDEXED(SCATTERD, KIND_SCATTER, 4), INDEXED(SCATTERQ, KIND_SCATTER, 8),

    /* Shuffles. A `from` type says that compilers use the instruction to load a float of that type. */
    TWINS(MOVLPS, SHUFFLE(MERGE_LOW, 2, 8)), TWINS(MOVLPD, SHUFFLE(MERGE_LOW, 2, 8)),
    TWINS(MOVHPS, SHUFFLE(MOVE_HIGH, 2, 8), .from = TYPE_F64), TWINS(MOVHPD, SHUFFLE(MOVE_HIGH, 2, 8), .from = TYPE_F64),
    TWINS(MOVLHPS, SHUFFLE(UNPACK_LOW, 2, 8)), TWINS(MOVHLPS, SHUFFLE(HIGH_TO_LOW, 2, 8)),
    UNPACKS(L, UNPACK_LOW), UNPACKS(H, UNPACK_HIGH),
    EACH_FLOAT(TWINS, SHUF, WITHIN_128, 2), EACH_FLOAT(ROW, VPERMIL, WITHIN_128, 1),
    TWINS(PSHUFD, SHUFFLE(WITHIN_128, 1, 4)), ROW(PSHUFW, SHUFFLE(WITHIN_128, 1, 2)),
    TWINS(PSHUFLW, SHUFFLE(LOW_WORDS, 1, 2)), TWINS(PSHUFHW, SHUFFLE(HIGH_WORDS, 1, 2)), TWINS(PSHUFB, SHUFFLE(BYTES, 2, 1)),
    EACH_FLOAT(ROW, VPERM, ACROSS, 1), EACH_INTEGER(VPERM, ACROSS, 1),
    TWO_TABLES(VPERMI2, .inputs = {1, 2, 0}), TWO_TABLES(VPERMT2, .inputs = {0, 2, 1}),
    ROW(VPERM2F128, SHUFFLE(HALVES, 2, 16)), ROW(VPERM2I128, SHUFFLE(HALVES, 2, 16)),
    ROW(VSHUFF32X4, CHUNKS(QUARTERS, 2, 4, 16)), ROW(VSHUFF64X2, CHUNKS(QUARTERS, 2, 8, 16)),
    ROW(VSHUFI32X4, CHUNKS(QUARTERS, 2, 4, 16)), ROW(VSHUFI64X2, CHUNKS(QUARTERS, 2, 8, 16)),
    TWINS(MOVSLDUP, SHUFFLE(DUPLICATE_EVEN, 1, 4)), TWINS(MOVSHDUP, SHUFFLE(DUPLICATE_ODD, 1, 4)),
    TWINS(MOVDDUP, SHUFFLE(DUPLICATE_EVEN, 1, 8), .from = TYPE_F64),
    ROW(VBROADCASTSS, SHUFFLE(BROADCAST, 1, 4), .from = TYPE_F32), ROW(VBROADCASTSD, SHUFFLE(BROADCAST, 1, 8), .from = TYPE_F64),
    EACH_INTEGER(VPBROADCAST, BROADCAST, 1), EACH_CHUNK(VBROADCASTF, BROADCAST, 1), EACH_CHUNK(VBROADCASTI, BROADCAST, 1),
    ROW(VBROADCASTF32X2, CHUNKS(BROADCAST, 1, 4, 8)), ROW(VBROADCASTI32X2, CHUNKS(BROADCAST, 1, 4, 8)),
    EACH_FLOAT(TWINS, BLEND, BLEND, 2), TWINS(PBLENDW, SHUFFLE(BLEND, 2, 2)), ROW(VPBLENDD, SHUFFLE(BLEND, 2, 4)),
    EACH_FLOAT(TWINS, BLENDV, BLEND_BY_SIGN, 3), TWINS(PBLENDVB, SHUFFLE(BLEND_BY_SIGN, 3, 1)),
    EACH_FLOAT(ROW, VBLENDM, BLEND_BY_MASK, 2), EACH_INTEGER(VPBLENDM, BLEND_BY_MASK, 2),
    EACH_FLOAT(ROW, VCOMPRESS, COMPRESS, 2), EACH_INTEGER(VPCOMPRESS, COMPRESS, 2),
    EACH_FLOAT(ROW, VEXPAND, EXPAND, 2), EACH_INTEGER(VPEXPAND, EXPAND, 2),
    TWINS(PINSRB, SHUFFLE(INSERT, 2, 1)), TWINS(PINSRW, SHUFFLE(INSERT, 2, 2)),
    TWINS(PINSRD, SHUFFLE(INSERT, 2, 4)), TWINS(PINSRQ, SHUFFLE(INSERT, 2, 8)),
    EACH_CHUNK(VINSERTF, INSERT, 2), EACH_CHUNK(VINSERTI, INSERT, 2),
    TWINS(INSERTPS, SHUFFLE(INSERT_SINGLE, 2, 4), .from = TYPE_F32),
    TWINS(PEXTRB, SHUFFLE(EXTRACT, 1, 1)), TWINS(PEXTRW, SHUFFLE(EXTRACT, 1, 2)),
    TWINS(PEXTRD, SHUFFLE(EXTRACT, 1, 4)), TWINS(PEXTRQ, SHUFFLE(EXTRACT, 1, 8)), TWINS(EXTRACTPS, SHUFFLE(EXTRACT, 1, 4)),
    EACH_CHUNK(VEXTRACTF, EXTRACT, 1), EACH_CHUNK(VEXTRACTI, EXTRACT, 1),
    TWINS(PALIGNR, SHUFFLE(ALIGN_128, 2, 1)), ROW(VALIGND, SHUFFLE(ALIGN, 2, 4)), ROW(VALIGNQ, SHUFFLE(ALIGN, 2, 8)),
    TWINS(PSLLDQ, SHUFFLE(SHIFT_LEFT, 1, 1)), TWINS(PSRLDQ, SHUFFLE(SHIFT_RIGHT, 1, 1)),
    RESIZE(BW, WB, 1, 2), RESIZE(BD, DB, 1, 4), RESIZE(BQ, QB, 1, 8), RESIZE(WD, DW, 2, 4), RESIZE(WQ, QW, 2, 8), RESIZE(DQ, QD, 4, 8),
    TWINS(PACKSSWB, CHUNKS(PACK, 2, 1, 2), .traits = TRAIT_SIGNED), TWINS(PACKUSWB, CHUNKS(PACK, 2, 1, 2), .traits = TRAIT_SIGNED),
    TWINS(PACKSSDW, CHUNKS(PACK, 2, 2, 4), .traits = TRAIT_SIGNED), TWINS(PACKUSDW, CHUNKS(PACK, 2, 2, 4), .traits = TRAIT_SIGNED),

    /* Logic, and integer code on vectors. The immediate of `vpternlog` is its truth table. */
    LOGIC(AND, 0xc0, 0), LOGIC(OR, 0xfc, 0), LOGIC(ANDN, 0x0c, TRAIT_CANCELS), LOGIC(XOR, 0x3c, TRAIT_CANCELS),
    ROW(VPTERNLOGD, .kind = KIND_LOGIC, .sources = 3, .element = 4), ROW(VPTERNLOGQ, .kind = KIND_LOGIC, .sources = 3, .element = 8),
    LANES_BWDQ(PADD, 2, TRAIT_ADDITIVE), LANES_BWDQ(PSUB, 2, TRAIT_ADDITIVE | TRAIT_CANCELS),
    LANES_BWDQ(PCMPEQ, 2, TRAIT_CANCELS), LANES_BWDQ(PCMPGT, 2, TRAIT_CANCELS),
    EXTREMES(PMINS), EXTREMES(PMINU), EXTREMES(PMAXS), EXTREMES(PMAXU),
    LANES_BWD(PABS, 1, 0), ROW(VPABSQ, LANES(1, 8, 0)), LANES_BWD(PSIGN, 2, 0),
    SHIFTS(PSLL), SHIFTS(PSRL), SHIFTS(PSRA), ROW(PSLLQ, LANES(1, 8, 0)), ROW(PSRLQ, LANES(1, 8, 0)),
    TWINS(PMULLW, LANES(2, 2, 0)), TWINS(PMULHW, LANES(2, 2, 0)), TWINS(PMULHUW, LANES(2, 2, 0)), TWINS(PMULHRSW, LANES(2, 2, 0)),
    TWINS(PMULLD, LANES(2, 4, 0)), TWINS(PMULDQ, LANES(2, 8, 0)), TWINS(PMULUDQ, LANES(2, 8, 0)), ROW(VPMULLQ, LANES(2, 8, 0)),
    TWINS(PMADDWD, LANES(2, 4, 0)), TWINS(PMADDUBSW, LANES(2, 2, 0)), TWINS(PAVGB, LANES(2, 1, 0)), TWINS(PAVGW, LANES(2, 2, 0)),
    TWINS(PADDSB, LANES(2, 1, 0)), TWINS(PADDSW, LANES(2, 2, 0)), TWINS(PADDUSB, LANES(2, 1, 0)), TWINS(PADDUSW, LANES(2, 2, 0)),
    TWINS(PSUBSB, LANES(2, 1, 0)), TWINS(PSUBSW, LANES(2, 2, 0)), TWINS(PSUBUSB, LANES(2, 1, 0)), TWINS(PSUBUSW, LANES(2, 2, 0)),

    /* x87. */
    IS(FLD, X87_LOAD), ROW(FILD, .kind = KIND_X87_LOAD, .traits = TRAIT_INTEGRAL),
    IS(FLDZ, X87_CONSTANT), IS(FLD1, X87_CONSTANT), IS(FLDPI, X87_CONSTANT), IS(FLDL2E, X87_CONSTANT),
    IS(FLDL2T, X87_CONSTANT), IS(FLDLG2, X87_CONSTANT), IS(FLDLN2, X87_CONSTANT), IS(FBLD, X87_CONSTANT),
    IS(FST, X87_STORE), ROW(FSTP, .kind = KIND_X87_STORE, .pops = 1), ROW(FSTPNCE, .kind = KIND_X87_STORE, .pops = 1),
    ROW(FIST, .kind = KIND_X87_STORE, .traits = TRAIT_INTEGRAL), ROW(FISTP, .kind = KIND_X87_STORE, .traits = TRAIT_INTEGRAL, .pops = 1),
    ROW(FISTTP, .kind = KIND_X87_STORE, .traits = TRAIT_INTEGRAL | TRAIT_TRUNCATES, .pops = 1),
    IS(FXCH, X87_EXCHANGE), X87_CONDITIONS(B, 2), X87_CONDITIONS(E, 4), X87_CONDITIONS(BE, 6), X87_CONDITIONS(U, 10),
    X87_BINARY(ADD, OP_ADD, 0), X87_BINARY(SUB, OP_SUB, 0), X87_BINARY(SUBR, OP_SUB, TRAIT_REVERSED),
    X87_BINARY(MUL, OP_MUL, 0), X87_BINARY(DIV, OP_DIV, 0), X87_BINARY(DIVR, OP_DIV, TRAIT_REVERSED),
    ROW(FSQRT, .kind = KIND_X87_ARITHMETIC, .op = OP_SQRT),
    ROW(FCHS, .kind = KIND_X87_ARITHMETIC, .op = OP_NEG), ROW(FABS, .kind = KIND_X87_ARITHMETIC, .op = OP_ABS),
    X87_COMPARES(FCOM, 0), X87_COMPARES(FUCOM, 0), X87_COMPARES(FCOMI, 0), X87_COMPARES(FUCOMI, 0), X87_COMPARES(FICOM, TRAIT_INTEGRAL),
    ROW(FCOMPP, .kind = KIND_X87_COMPARE, .pops = 2), ROW(FUCOMPP, .kind = KIND_X87_COMPARE, .pops = 2), IS(FTST, X87_COMPARE),
    IS(FNSTSW, X87_STATUS), X87_FUNCTION(FXAM, 1, 0),
    X87_FUNCTION(FRNDINT, 1, 0), X87_FUNCTION(FSIN, 1, 0), X87_FUNCTION(FCOS, 1, 0), X87_FUNCTION(F2XM1, 1, 0),
    X87_FUNCTION(FSINCOS, 1, -1), X87_FUNCTION(FPTAN, 1, -1), X87_FUNCTION(FXTRACT, 1, -1),
    X87_FUNCTION(FSCALE, 2, 0), X87_FUNCTION(FPREM, 2, 0), X87_FUNCTION(FPREM1, 2, 0),
    X87_FUNCTION(FPATAN, 2, 1), X87_FUNCTION(FYL2X, 2, 1), X87_FUNCTION(FYL2XP1, 2, 1),
    ROW(FFREEP, .kind = KIND_X87_POP, .pops = 1), ROW(FBSTP, .kind = KIND_X87_POP, .pops = 1),
    ROW(FINCSTP, .kind = KIND_X87_POP, .pops = 1), ROW(FDECSTP, .kind = KIND_X87_POP, .pops = -1),

    /* Modes and whole states. */
    TWINS(LDMXCSR, .kind = KIND_LOAD_MXCSR), IS(FLDCW, LOAD_X87_CONTROL), IS(FLDENV, LOAD_X87_ENVIRONMENT), IS(FNINIT, RESET_X87),
    IS(FNSAVE, SAVE_STATE), IS(FXSAVE, SAVE_STATE), IS(FXSAVE64, SAVE_STATE), IS(XSAVE, SAVE_STATE), IS(XSAVE64, SAVE_STATE),
    IS(XSAVEC, SAVE_STATE), IS(XSAVEC64, SAVE_STATE), IS(XSAVEOPT, SAVE_STATE), IS(XSAVEOPT64, SAVE_STATE),
    IS(FRSTOR, RESTORE_STATE), IS(FXRSTOR, RESTORE_STATE), IS(FXRSTOR64, RESTORE_STATE), IS(XRSTOR, RESTORE_STATE), IS(XRSTOR64, RESTORE_STATE),
    IS(VZEROUPPER, ZERO_UPPER), IS(VZEROALL, ZERO_ALL),

    /* General code. What is not here is KIND_INTEGER, and not additive. */
    IS(MOV, COPY), IS(MOVZX, COPY), IS(MOVNTI, COPY),
    ROW(MOVSX, .kind = KIND_COPY, .traits = TRAIT_SIGNED), ROW(MOVSXD, .kind = KIND_COPY, .traits = TRAIT_SIGNED),
    ROW(CBW, .kind = KIND_COPY, .traits = TRAIT_SIGNED), ROW(CWDE, .kind = KIND_COPY, .traits = TRAIT_SIGNED),
    ROW(CDQE, .kind = KIND_COPY, .traits = TRAIT_SIGNED),
    ADDITIVE(ADD, 0), ADDITIVE(ADC, 0), ADDITIVE(INC, 0), ADDITIVE(DEC, 0), ADDITIVE(NEG, 0), ADDITIVE(LEA, 0), ADDITIVE(XADD, 0),
    ADDITIVE(SUB, TRAIT_CANCELS), ADDITIVE(SBB, TRAIT_CANCELS), ROW(XOR, .kind = KIND_INTEGER, .traits = TRAIT_CANCELS),
    CONDITIONS(O, 0), CONDITIONS(B, 2), CONDITIONS(Z, 4), CONDITIONS(BE, 6),
    CONDITIONS(S, 8), CONDITIONS(P, 10), CONDITIONS(L, 12), CONDITIONS(LE, 14),
    IS(XCHG, EXCHANGE), IS(CMPXCHG, COMPARE_EXCHANGE), IS(CMPXCHG8B, COMPARE_EXCHANGE), IS(CMPXCHG16B, COMPARE_EXCHANGE),
    IS(PUSH, PUSH), IS(POP, POP), IS(LEAVE, LEAVE), IS(CALL, CALL), IS(RET, RETURN), IS(JMP, INDIRECT_JUMP),
    IS(MOVSB, STRING_COPY), IS(MOVSW, STRING_COPY), IS(MOVSQ, STRING_COPY),
    IS(STOSB, STRING_FILL), IS(STOSW, STRING_FILL), IS(STOSD, STRING_FILL), IS(STOSQ, STRING_FILL),
    IS(SYSCALL, SYSTEM_CALL), IS(SYSENTER, SYSTEM_CALL), IS(INT, SYSTEM_CALL), IS(RDTSC, CLOCK), IS(RDTSCP, CLOCK),
    /* These name memory without accessing its contents. */
    IS(NOP, NOTHING), IS(CLFLUSH, NOTHING), IS(CLFLUSHOPT, NOTHING), IS(CLWB, NOTHING), IS(CLDEMOTE, NOTHING),
    IS(PREFETCH, NOTHING), IS(PREFETCHNTA, NOTHING), IS(PREFETCHT0, NOTHING), IS(PREFETCHT1, NOTHING), IS(PREFETCHT2, NOTHING),
    IS(PREFETCHW, NOTHING), IS(PREFETCHWT1, NOTHING),
};
// clang-format on

const Meaning *x86_row(ZydisMnemonic mnemonic) {
    const Meaning *row = &rows[mnemonic];
    return row->kind != KIND_INTEGER || row->traits ? row : NULL;
}
