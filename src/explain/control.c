#include "explain/control.h"

#include "pairing/decisions.h"

enum { MOST_SYMPTOMS = 64 };

typedef struct {
    StatementId line;
    guint since_last_output;

} Candidate;

static Candidate *candidate_for(GArray *candidates, StatementId line) {
    for (guint i = 0; i < candidates->len; i++)
        if (g_array_index(candidates, Candidate, i).line == line)
            return &g_array_index(candidates, Candidate, i);
    Candidate candidate = {.line = line};
    g_array_append_val(candidates, candidate);
    return &g_array_index(candidates, Candidate, candidates->len - 1);
}

/* A line that went another way just as often as a count is off explains it best; next, one that did so lately. */
static int merit(const Candidate *candidate, const Symptom *symptom) {
    const Token *token = symptom->difference ? symptom->difference->token : NULL;
    bool fits_count = token && token[SIDE_A].kind == TOKEN_INTEGER && token[SIDE_B].kind == TOKEN_INTEGER &&
                      fabsl(token[SIDE_A].value - token[SIDE_B].value) == candidate->since_last_output;
    return 2 * fits_count + (candidate->since_last_output > 0);
}

static StatementId likeliest_line(const Inquiry *inquiry, const GArray *parted, const Symptom *symptom, NodeId since) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    for (guint i = 0; i < parted->len; i++) {
        NodeId id = g_array_index(parted, Pair, i).node[SIDE_A];
        if (id >= symptom->printed[SIDE_A].time)
            break;
        Candidate *candidate = candidate_for(candidates, graphs_line(&inquiry->graphs, SIDE_A, id));
        candidate->since_last_output += id >= since;
    }
    const Candidate *best = NULL;
    for (guint i = 0; i < candidates->len; i++)
        if (!best || merit(&g_array_index(candidates, Candidate, i), symptom) > merit(best, symptom))
            best = &g_array_index(candidates, Candidate, i);
    return best ? best->line : 0;
}

GArray *control_likeliest_decisions(const Inquiry *inquiry) {
    g_autoptr(GArray) parted = decisions_by_fingerprint(&inquiry->graphs);
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    NodeId since = 0, until = 0;
    for (guint i = 0; i < MIN(inquiry->symptoms->len, MOST_SYMPTOMS); i++) {
        const Symptom *symptom = &g_array_index(inquiry->symptoms, Symptom, i);
        if (symptom->printed[SIDE_A].time > until) {
            since = until;
            until = symptom->printed[SIDE_A].time;
        }
        g_hash_table_add(lines, GUINT_TO_POINTER(likeliest_line(inquiry, parted, symptom, since)));
    }
    GArray *chosen = g_array_new(false, false, sizeof(Pair));
    for (guint i = 0; i < parted->len; i++) {
        Pair pair = g_array_index(parted, Pair, i);
        if (pair.node[SIDE_A] < until &&
            g_hash_table_contains(lines, GUINT_TO_POINTER(graphs_line(&inquiry->graphs, SIDE_A, pair.node[SIDE_A]))))
            g_array_append_val(chosen, pair);
    }
    return chosen;
}
