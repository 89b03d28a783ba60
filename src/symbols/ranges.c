#include "symbols/ranges.h"

typedef struct {
    uint64_t start, end;
    uint64_t reach; /* the highest end of this range and of all that start earlier */
    void *item;
} Range;

struct Ranges {
    GArray *all;
    bool sorted;
};

Ranges *ranges_new(void) {
    Ranges *ranges = g_new0(Ranges, 1);
    ranges->all = g_array_new(false, false, sizeof(Range));
    return ranges;
}

void ranges_free(Ranges *ranges) {
    if (ranges)
        g_array_unref(ranges->all);
    g_free(ranges);
}

void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, void *item) {
    Range range = {.start = start, .end = end, .item = item};
    g_array_append_val(ranges->all, range);
    ranges->sorted = false;
}

static int latest_start_first(const void *left, const void *right) {
    const Range *a = left, *b = right;
    return (a->start < b->start) - (a->start > b->start);
}

static void sort(Ranges *ranges) {
    g_array_sort(ranges->all, latest_start_first); /* GLib's sort is stable. */
    uint64_t reach = 0;
    for (guint i = ranges->all->len; i-- > 0;) {
        Range *range = &g_array_index(ranges->all, Range, i);
        range->reach = reach = MAX(reach, range->end);
    }
    ranges->sorted = true;
}

void *ranges_find(Ranges *ranges, uint64_t address) {
    if (!ranges->sorted)
        sort(ranges);
    const Range *all = (const Range *)ranges->all->data;
    guint low = 0, high = ranges->all->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (all[middle].start > address)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i < ranges->all->len && all[i].reach > address; i++)
        if (all[i].end > address)
            return all[i].item;
    return NULL;
}
