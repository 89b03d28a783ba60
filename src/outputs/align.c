/* Patience alignment, level by level: items whose key is unique on both sides are anchors, and the gaps between
 * them are aligned by the next looser key. What is left is walked by shape, with a short look ahead. */
#include "outputs/align.h"

enum { LOOK_AHEAD = 12, NOWHERE = UINT32_MAX, REPEATED = UINT32_MAX - 1 };

typedef struct {
    uint32_t at[SIDES];
} Point;

typedef struct {
    GArray *const *keys;
    AlignVisit *visit;
    void *data;
    Point next; /* everything before it has been visited */
} Aligner;

static uint64_t key_of(const Aligner *aligner, int side, uint32_t index, int level) {
    return g_array_index(aligner->keys[side], Keys, index).hash[level];
}

static bool matches(const Aligner *aligner, Point point, int level) {
    return key_of(aligner, SIDE_A, point.at[SIDE_A], level) == key_of(aligner, SIDE_B, point.at[SIDE_B], level);
}

static Point moved(Point point, int a, int b) {
    return (Point){{point.at[SIDE_A] + a, point.at[SIDE_B] + b}};
}

static bool precedes(Point point, Point end) {
    return point.at[SIDE_A] < end.at[SIDE_A] && point.at[SIDE_B] < end.at[SIDE_B];
}

/* Pairs items one for one, and leaves the longer side's last ones alone. */
static void pair_in_order(Aligner *aligner, Point end) {
    for (;;) {
        const uint32_t *next = aligner->next.at;
        bool present[SIDES] = {next[SIDE_A] < end.at[SIDE_A], next[SIDE_B] < end.at[SIDE_B]};
        if (!present[SIDE_A] && !present[SIDE_B])
            return;
        aligner->visit(next, present, aligner->data);
        aligner->next = moved(aligner->next, present[SIDE_A], present[SIDE_B]);
    }
}

static bool have_one_shape(const Aligner *aligner, Point end) {
    Point point = aligner->next;
    while (precedes(point, end) && matches(aligner, point, KEY_SHAPE))
        point = moved(point, 1, 1);
    return point.at[SIDE_A] == end.at[SIDE_A] && point.at[SIDE_B] == end.at[SIDE_B];
}

/* The nearest pair of one shape; failing that, the next pair. */
static Point nearest_match(const Aligner *aligner, Point end) {
    for (int distance = 0; distance <= LOOK_AHEAD; distance++)
        for (int a = 0; a <= distance; a++) {
            Point point = moved(aligner->next, a, distance - a);
            if (precedes(point, end) && matches(aligner, point, KEY_SHAPE))
                return point;
        }
    return aligner->next;
}

static void walk_by_shape(Aligner *aligner, Point end) {
    while (precedes(aligner->next, end)) {
        Point match = nearest_match(aligner, end);
        pair_in_order(aligner, match);
        pair_in_order(aligner, moved(match, 1, 1));
    }
    pair_in_order(aligner, end);
}

/* The pairs whose key occurs once on each side, in A's order. */
static GArray *unique_pairs(const Aligner *aligner, Point end, int level) {
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL); /* key -> 1 + index in `pairs` */
    GArray *pairs = g_array_new(false, false, sizeof(Point));
    for (int side = 0; side < SIDES; side++)
        for (uint32_t index = aligner->next.at[side]; index < end.at[side]; index++) {
            void *key = GSIZE_TO_POINTER(key_of(aligner, side, index, level));
            guint slot = GPOINTER_TO_UINT(g_hash_table_lookup(slots, key));
            if (slot) {
                uint32_t *at = &g_array_index(pairs, Point, slot - 1).at[side];
                *at = *at == NOWHERE ? index : REPEATED;
            } else if (side == SIDE_A) {
                Point pair = {{index, NOWHERE}};
                g_array_append_val(pairs, pair);
                g_hash_table_insert(slots, key, GUINT_TO_POINTER(pairs->len));
            }
        }
    guint kept = 0;
    for (guint i = 0; i < pairs->len; i++)
        if (precedes(g_array_index(pairs, Point, i), end))
            g_array_index(pairs, Point, kept++) = g_array_index(pairs, Point, i);
    return g_array_set_size(pairs, kept);
}

/* The longest chain of the pairs that is in B's order too. */
static GArray *longest_chain(const GArray *pairs) {
    const Point *points = (const Point *)pairs->data;
    g_autofree uint32_t *tails = g_new(uint32_t, pairs->len + 1), *before = g_new(uint32_t, pairs->len + 1);
    guint length = 0;
    for (guint i = 0; i < pairs->len; i++) {
        guint low = 0, high = length;
        while (low < high) {
            guint middle = (low + high) / 2;
            if (points[tails[middle]].at[SIDE_B] < points[i].at[SIDE_B])
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? tails[low - 1] : NOWHERE;
        tails[low] = i;
        length = MAX(length, low + 1);
    }
    GArray *chain = g_array_set_size(g_array_new(false, false, sizeof(Point)), length);
    for (uint32_t i = length ? tails[length - 1] : NOWHERE; i != NOWHERE; i = before[i])
        g_array_index(chain, Point, --length) = points[i];
    return chain;
}

static void align_until(Aligner *aligner, Point end, int level);

/* Pairs the equal items at both ends of a gap, and leaves its middle to the next level. */
static void align_gap(Aligner *aligner, Point end, int level) {
    while (precedes(aligner->next, end) && matches(aligner, aligner->next, level))
        pair_in_order(aligner, moved(aligner->next, 1, 1));
    Point middle = end;
    while (precedes(aligner->next, middle) && matches(aligner, moved(middle, -1, -1), level))
        middle = moved(middle, -1, -1);
    align_until(aligner, middle, level + 1);
    pair_in_order(aligner, end);
}

static void align_until(Aligner *aligner, Point end, int level) {
    if (!precedes(aligner->next, end) || have_one_shape(aligner, end)) {
        pair_in_order(aligner, end);
        return;
    }
    if (level == KEY_LEVELS) {
        walk_by_shape(aligner, end);
        return;
    }
    g_autoptr(GArray) pairs = unique_pairs(aligner, end, level);
    g_autoptr(GArray) anchors = longest_chain(pairs);
    for (guint i = 0; i < anchors->len; i++) {
        Point anchor = g_array_index(anchors, Point, i);
        align_gap(aligner, anchor, level);
        pair_in_order(aligner, moved(anchor, 1, 1));
    }
    align_gap(aligner, end, level);
}

void align(GArray *const keys[SIDES], AlignVisit *visit, void *data) {
    Aligner aligner = {keys, visit, data, {{0, 0}}};
    align_until(&aligner, (Point){{keys[SIDE_A]->len, keys[SIDE_B]->len}}, KEY_EXACT);
}
