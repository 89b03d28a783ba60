/* replaying.h: records the programs of tests/programs/replay, and reads their graphs. Trouble fails the current test.
 */
#pragma once
#include "replay/recording.h"
#include "tracing.h"

/* Builds the source as ./program in the folder. `compiler` may hold flags. */
void build_for_replay(const Scratch *folder, const char *compiler, const char *source);
/* Runs a shell command whose output goes to the file `out` in the folder. */
Recording *record(const Scratch *folder, const char *command, NodeId most_nodes);
FileId output_file(const Scratch *folder);

/* In the notation of show.h. Free it. */
char *expression_of(const Graph *graph, NodeId id);
/* Records the command, and checks every pair of words that it prints, and every node's value. */
void assert_shows(const Scratch *folder, const char *command, bool followed);
/* The same, for the source as each compiler builds it. The list ends with NULL. */
void assert_builds_show(const char *source, const char *const *compilers);
