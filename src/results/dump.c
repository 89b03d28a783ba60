#include "results/dump.h"
#include "report/report.h"
#include <inttypes.h>

void dump_contrast(const char *title, const Contrast *contrast, FILE *out) {
    fprintf(out, "%s: statuses %d and %d, %" PRIu64 " differences\n", title, contrast->output[SIDE_A]->status,
            contrast->output[SIDE_B]->status, contrast->count);
    for (guint i = 0; i < contrast->differences->len; i++) {
        const Difference *difference = &g_array_index(contrast->differences, Difference, i);
        fprintf(out, "  %s:%" PRIu64 ":", difference->stream, difference->line);
        for (int side = 0; side < SIDES; side++) {
            const Token *token = &difference->token[side];
            g_autofree char *text =
                stream_token_text(output_stream_named(contrast->output[side], difference->stream), token);
            g_autofree char *shown = printable_text(text, "");
            fprintf(out, "  `%s` at byte %" PRIu64, shown, token->offset);
        }
        fputc('\n', out);
    }
}

void dump_recording(const char *title, const Recording *recording, FILE *out) {
    const Graph *graph = recording->graph;
    fprintf(out, "trace of %s: %u nodes at %u places\n", title, graph->count - 1, graph->places->len - 1);
    for (guint i = 0; i < graph->modules->len; i++)
        fprintf(out, "  module %s\n", module_path(graph->modules->pdata[i]));
    for (guint i = 0; i < graph->mode_changes->len; i++) {
        const ModeChange *change = &g_array_index(graph->mode_changes, ModeChange, i);
        fprintf(out, "  mode %d after node %u\n", change->mode, change->time);
    }
    NodeId counts[OP_COUNT] = {0};
    for (NodeId id = 1; id < graph->count; id++)
        counts[graph->nodes[id].op]++;
    for (Op op = 0; op < OP_COUNT; op++)
        if (counts[op])
            fprintf(out, "  %10u %s\n", counts[op], op_name(op));
}
