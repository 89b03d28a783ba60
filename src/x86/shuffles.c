/* Each family of shuffles, as a function from a unit of the result to the byte at which it starts in a source. */
#include "x86/semantics.h"

typedef struct {
    const Form *form;
    const uint8_t *control;
    uint64_t mask;
    int immediate;
    int unit;     /* bytes moved together */
    int count;    /* units in the result */
    int per_lane; /* units in 128 bits, or in an MMX register */
    int last;     /* the last source, which is the only one for some members of a family */
} Shuffling;

static int unit_of(const Shuffling *s, int source, int unit) {
    return 64 * source + unit * s->unit;
}

static int lane_start(const Shuffling *s, int i) {
    return i - i % s->per_lane;
}

static int control_of(const Shuffling *s, int i) {
    return s->control[(size_t)i * s->unit];
}

static int left_out(const Shuffling *s, int i) {
    return s->form->zeroes ? PICK_ZERO : unit_of(s, 0, i);
}

static int merge_low(const Shuffling *s, int i) {
    return unit_of(s, i == 0 ? s->last : 0, i);
}

static int move_high(const Shuffling *s, int i) {
    return s->last == 0 ? unit_of(s, 0, 1) : unit_of(s, i, 0);
}

static int high_to_low(const Shuffling *s, int i) {
    return unit_of(s, 1 - i, 1);
}

static int unpack_low(const Shuffling *s, int i) {
    return unit_of(s, i % 2, lane_start(s, i) + i % s->per_lane / 2);
}

static int unpack_high(const Shuffling *s, int i) {
    return unpack_low(s, i) + s->per_lane / 2 * s->unit;
}

static int within_128(const Shuffling *s, int i) {
    bool pairs = s->per_lane == 2;
    if (!s->form->has_immediate) /* For doubles it is bit 1 that chooses. */
        return unit_of(s, 0, lane_start(s, i) + (pairs ? control_of(s, i) >> 1 & 1 : control_of(s, i) & 3));
    int choice = pairs ? s->immediate >> i & 1 : s->immediate >> i % 4 * 2 & 3;
    return unit_of(s, i % s->per_lane < s->per_lane / 2 ? 0 : s->last, lane_start(s, i) + choice);
}

static int in_fours(const Shuffling *s, int i) {
    return unit_of(s, 0, i - i % 4 + (s->immediate >> i % 4 * 2 & 3));
}

static int low_words(const Shuffling *s, int i) {
    return i % 8 < 4 ? in_fours(s, i) : unit_of(s, 0, i);
}

static int high_words(const Shuffling *s, int i) {
    return i % 8 < 4 ? unit_of(s, 0, i) : in_fours(s, i);
}

static int bytes(const Shuffling *s, int i) {
    return control_of(s, i) & 0x80 ? PICK_ZERO : lane_start(s, i) + control_of(s, i) % s->per_lane;
}

static int across(const Shuffling *s, int i) {
    return s->form->has_immediate ? in_fours(s, i) : unit_of(s, 1, control_of(s, i) % s->count);
}

static int two_tables(const Shuffling *s, int i) {
    return unit_of(s, s->form->meaning->inputs[control_of(s, i) / s->count % 2], control_of(s, i) % s->count);
}

static int halves(const Shuffling *s, int i) {
    int choice = s->immediate >> 4 * i;
    return choice & 8 ? PICK_ZERO : unit_of(s, choice >> 1 & 1, choice & 1);
}

static int quarters(const Shuffling *s, int i) {
    int choice = s->count == 2 ? s->immediate >> i & 1 : s->immediate >> 2 * i & 3;
    return unit_of(s, i >= s->count / 2, choice);
}

static int duplicate_even(const Shuffling *s, int i) {
    return unit_of(s, 0, i & ~1);
}

static int duplicate_odd(const Shuffling *s, int i) {
    return unit_of(s, 0, i | 1);
}

static int broadcast(const Shuffling *s, int i G_GNUC_UNUSED) {
    return unit_of(s, 0, 0);
}

static int blend(const Shuffling *s, int i) {
    return unit_of(s, s->immediate >> i % 8 & 1, i);
}

static int blend_by_sign(const Shuffling *s, int i) {
    return unit_of(s, s->control[(i + 1) * s->unit - 1] >> 7, i);
}

static int blend_by_mask(const Shuffling *s, int i) {
    return s->mask >> i & 1 ? unit_of(s, 1, i) : left_out(s, i);
}

static int compress(const Shuffling *s, int i) {
    for (int from = 0, taken = 0; from < s->count; from++)
        if (s->mask >> from & 1 && taken++ == i)
            return unit_of(s, s->last, from);
    return left_out(s, i);
}

static int expand(const Shuffling *s, int i) {
    return s->mask >> i & 1 ? unit_of(s, 1, __builtin_popcountll(s->mask & ((1ULL << i) - 1))) : left_out(s, i);
}

static int insert(const Shuffling *s, int i) {
    return i == s->immediate % s->count ? unit_of(s, 1, 0) : unit_of(s, 0, i);
}

static int insert_single(const Shuffling *s, int i) {
    if (s->immediate >> i & 1)
        return PICK_ZERO;
    int chosen = s->form->memory_size ? 0 : s->immediate >> 6;
    return i == (s->immediate >> 4 & 3) ? unit_of(s, 1, chosen) : unit_of(s, 0, i);
}

static int extract(const Shuffling *s, int i) {
    return i == 0 ? unit_of(s, 0, s->immediate % (s->form->sources[0].size / s->unit)) : PICK_ZERO;
}

static int align_128(const Shuffling *s, int i) {
    int from = i % s->per_lane + s->immediate;
    return from >= 2 * s->per_lane ? PICK_ZERO : unit_of(s, from < s->per_lane, lane_start(s, i) + from % s->per_lane);
}

static int align(const Shuffling *s, int i) {
    int from = i + s->immediate % s->count;
    return unit_of(s, from < s->count, from % s->count);
}

static int shift_left(const Shuffling *s, int i) {
    return i % 16 < s->immediate ? PICK_ZERO : i - s->immediate;
}

static int shift_right(const Shuffling *s, int i) {
    return i % 16 + s->immediate >= 16 ? PICK_ZERO : i + s->immediate;
}

static int extend(const Shuffling *s, int i) {
    int ratio = s->form->element / s->unit;
    return i % ratio ? PICK_ZERO : unit_of(s, 0, i / ratio);
}

static int truncate_lanes(const Shuffling *s, int i) {
    return i < s->form->lanes ? i * s->form->from_element : PICK_ZERO;
}

static int pack(const Shuffling *s, int i) {
    int half = s->per_lane / 2;
    return unit_of(s, i % s->per_lane >= half, lane_start(s, i) + i % half * 2);
}

static int (*const families[SHUFFLES])(const Shuffling *, int) = {
    [SHUFFLE_MERGE_LOW] = merge_low,
    [SHUFFLE_MOVE_HIGH] = move_high,
    [SHUFFLE_HIGH_TO_LOW] = high_to_low,
    [SHUFFLE_UNPACK_LOW] = unpack_low,
    [SHUFFLE_UNPACK_HIGH] = unpack_high,
    [SHUFFLE_WITHIN_128] = within_128,
    [SHUFFLE_LOW_WORDS] = low_words,
    [SHUFFLE_HIGH_WORDS] = high_words,
    [SHUFFLE_BYTES] = bytes,
    [SHUFFLE_ACROSS] = across,
    [SHUFFLE_TWO_TABLES] = two_tables,
    [SHUFFLE_HALVES] = halves,
    [SHUFFLE_QUARTERS] = quarters,
    [SHUFFLE_DUPLICATE_EVEN] = duplicate_even,
    [SHUFFLE_DUPLICATE_ODD] = duplicate_odd,
    [SHUFFLE_BROADCAST] = broadcast,
    [SHUFFLE_BLEND] = blend,
    [SHUFFLE_BLEND_BY_SIGN] = blend_by_sign,
    [SHUFFLE_BLEND_BY_MASK] = blend_by_mask,
    [SHUFFLE_COMPRESS] = compress,
    [SHUFFLE_EXPAND] = expand,
    [SHUFFLE_INSERT] = insert,
    [SHUFFLE_INSERT_SINGLE] = insert_single,
    [SHUFFLE_EXTRACT] = extract,
    [SHUFFLE_ALIGN_128] = align_128,
    [SHUFFLE_ALIGN] = align,
    [SHUFFLE_SHIFT_LEFT] = shift_left,
    [SHUFFLE_SHIFT_RIGHT] = shift_right,
    [SHUFFLE_EXTEND] = extend,
    [SHUFFLE_TRUNCATE] = truncate_lanes,
    [SHUFFLE_PACK] = pack,
};

int x86_shuffle_control(const Form *form) {
    switch (form->meaning->shuffle) {
    case SHUFFLE_WITHIN_128:
    case SHUFFLE_BYTES:
        return form->has_immediate ? -1 : 1;
    case SHUFFLE_ACROSS:
        return form->has_immediate ? -1 : 0;
    case SHUFFLE_TWO_TABLES:
        return form->meaning->inputs[2];
    case SHUFFLE_BLEND_BY_SIGN:
        return 2;
    default:
        return -1;
    }
}

bool x86_shuffle_uses_mask(const Form *form) {
    Shuffle family = form->meaning->shuffle;
    return form->meaning->kind == KIND_SHUFFLE &&
           (family == SHUFFLE_BLEND_BY_MASK || family == SHUFFLE_COMPRESS || family == SHUFFLE_EXPAND);
}

Permutation x86_permutation(const Form *form, const uint8_t *control, uint64_t mask) {
    Shuffle family = form->meaning->shuffle;
    int size = form->results[0].size;
    int unit = family == SHUFFLE_TRUNCATE || family == SHUFFLE_PACK ? form->element : form->from_element;
    const Shuffling shuffling = {
        .form = form,
        .control = control,
        .mask = mask,
        .immediate = form->immediate,
        .unit = unit,
        .count = size / unit,
        .per_lane = MAX(1, MIN(size, 16) / unit),
        .last = form->source_count - 1,
    };
    Permutation permutation = {0};
    for (int i = 0; i < shuffling.count; i++) {
        int pick = families[family](&shuffling, i);
        for (int byte = 0; byte < unit; byte++)
            permutation.picks[i * unit + byte] = pick == PICK_ZERO ? PICK_ZERO : pick + byte;
    }
    return permutation;
}
