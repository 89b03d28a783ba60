#include "side/sides.h"
#include "replay/replay.h"
#include "side/build.h"
#include "side/capture.h"
#include "side/command.h"
#include "side/files.h"
#include "trace/tracer.h"
#include <unistd.h>

struct Sides {
    const Plan *plan;
    char *original;
    Input *input;
    Workspace *workspace[SIDES];
    Command *command[SIDES];
    bool is_fresh[SIDES]; /* nothing has run in the workspace since it was reset */
    bool take_turns;
};

/* One run, from the preparation of its folder to its output. */
typedef struct {
    int side;
    Baseline *baseline;
    Replay *replay;
    Tracer *tracer;
    GStrv traced_argv;
} Attempt;

void run_free(Run *run) {
    g_clear_pointer(&run->output, output_free);
    g_clear_pointer(&run->recording, recording_free);
    g_free(run);
}

static const char *run_folder(const Sides *sides, int side) {
    return sides->plan->in_place ? sides->original : sides->workspace[side]->folder;
}

static Command *run_command(const Sides *sides, int side) {
    const Plan *plan = sides->plan;
    g_autoptr(GString) text = g_string_new(plan->command[side]);
    if (plan->compiler[side]) {
        g_autofree char *program = build_program_path(sides->workspace[side]);
        command_append_word(text, program);
    }
    for (guint i = 0; i < plan->arguments->len; i++)
        command_append_word(text, plan->arguments->pdata[i]);
    g_autoptr(GString) whole = g_string_new(plan->runner[side] ? plan->runner[side] : "{}");
    g_string_replace(whole, "{}", text->str, 0);
    g_autofree char *redirected = plan->in_place ? NULL : workspace_redirect(sides->workspace[side], whole->str);
    return command_new(redirected ? redirected : whole->str, run_folder(sides, side));
}

static bool make_workspaces(Sides *sides, const char *scratch, GError **error) {
    if (!sides->plan->in_place && !workspace_check_size(sides->original, error))
        return false;
    for (int side = 0; side < SIDES; side++) {
        sides->workspace[side] = workspace_new(sides->original, scratch, side == SIDE_A ? "a" : "b", error);
        if (!sides->workspace[side])
            return false;
        if (sides->plan->in_place)
            workspace_link(sides->workspace[side]);
        else if (!workspace_reset(sides->workspace[side], error))
            return false;
    }
    return true;
}

Sides *sides_new(const Plan *plan, const char *scratch, GError **error) {
    g_autoptr(Sides) sides = g_new(Sides, 1);
    *sides = (Sides){.plan = plan, .original = realpath(".", NULL), .input = input_new(STDIN_FILENO)};
    if (!sides->original) {
        fail_with_errno(error, "find", "the working folder");
        return NULL;
    }
    bool builds = plan->compiler[SIDE_A] != NULL;
    if (!make_workspaces(sides, scratch, error) || (builds && !build_sides(plan, sides->workspace, error)))
        return NULL;
    for (int side = 0; side < SIDES; side++) {
        sides->command[side] = run_command(sides, side);
        sides->is_fresh[side] = !builds;
        if (!command_check_syntax(sides->command[side], error))
            return NULL;
    }
    sides->take_turns = plan->in_place || capture_shares_files(plan, sides->original);
    return g_steal_pointer(&sides);
}

void sides_free(Sides *sides) {
    for (int side = 0; side < SIDES; side++) {
        g_clear_pointer(&sides->workspace[side], workspace_free);
        g_clear_pointer(&sides->command[side], command_free);
    }
    input_free(sides->input);
    free(sides->original);
    g_free(sides);
}

static bool run_reset(const Sides *sides, int side, GError **error) {
    g_autoptr(Command) command = command_new(sides->plan->reset, run_folder(sides, side));
    Process process = process_of(command, "the --reset command", sides->plan->timeout);
    bool done = processes_run(&process, 1, NULL, error);
    if (done && process.status != 0) {
        g_autofree char *excerpt = process_excerpt(&process);
        g_set_error(error, ABWHY_ERROR, ABWHY_ERROR_FAILED, "--reset `%s` failed with status %d\n%s", command->text,
                    process.status, excerpt);
        done = false;
    }
    process_clear(&process);
    return done;
}

static bool restore_files(Sides *sides, int side, GError **error) {
    bool needs_reset = !sides->plan->in_place && !sides->is_fresh[side];
    sides->is_fresh[side] = false;
    if (needs_reset && !workspace_reset(sides->workspace[side], error))
        return false;
    return !sides->plan->reset || run_reset(sides, side, error);
}

static bool attach_tracer(Attempt *attempt, Process *process, GError **error) {
    attempt->replay = replay_new(RECORDING_MOST_NODES, error);
    attempt->tracer = attempt->replay ? tracer_start(replay_sink(attempt->replay), error) : NULL;
    if (!attempt->tracer)
        return false;
    attempt->traced_argv = tracer_command(attempt->tracer, process->program, process->argv);
    process->label = attempt->side == SIDE_A ? "the traced run of A" : "the traced run of B";
    process->program = attempt->traced_argv[0];
    process->argv = attempt->traced_argv;
    process->timeout *= TRACED_TIMEOUT_FACTOR;
    return true;
}

static bool begin(Sides *sides, RunKind kind, Attempt *attempt, Process *process, GError **error) {
    int side = attempt->side;
    if (!restore_files(sides, side, error))
        return false;
    attempt->baseline = baseline_new(sides->plan, sides->workspace[side]);
    *process = process_of(sides->command[side], side_name(side), sides->plan->timeout);
    return kind == RUN_PLAIN || attach_tracer(attempt, process, error);
}

/* Ends the tracing, if any, whether or not the run took place. */
static bool finish_recording(Attempt *attempt, Run *run, GError **error) {
    g_autoptr(GError) trouble = NULL;
    if (attempt->tracer)
        tracer_finish(attempt->tracer, &trouble);
    run->recording = attempt->replay ? replay_finish(attempt->replay) : NULL;
    const char *why = run->recording && run->recording->incomplete ? run->recording->incomplete
                      : trouble                                    ? trouble->message
                                                                   : NULL;
    if (why)
        g_set_error(error, ABWHY_ERROR, ABWHY_ERROR_FAILED, "%s could not be recorded: %s", side_name(attempt->side),
                    why);
    return !why;
}

static bool check_started(const Sides *sides, int side, const Process *process, GError **error) {
    if (process->status != 126 && process->status != 127)
        return true;
    g_autofree char *excerpt = process_excerpt(process);
    const char *typed = sides->plan->command[side];
    g_set_error(error, ABWHY_ERROR, ABWHY_ERROR_FAILED, "cannot start %s: `%s` gave status %d\n%s", process->label,
                typed && !sides->plan->runner[side] ? typed : sides->command[side]->text, process->status, excerpt);
    return false;
}

/* Releases the attempt. With `fine` false an error is already set, and only that is done. */
static bool conclude(const Sides *sides, Attempt *attempt, Process *process, bool fine, Run *run, GError **error) {
    fine &= finish_recording(attempt, run, fine ? error : NULL);
    fine = fine && check_started(sides, attempt->side, process, error);
    if (fine)
        run->output = capture_output(attempt->baseline, process, sides->command[attempt->side]->name, error);
    process_clear(process);
    g_clear_pointer(&attempt->baseline, baseline_free);
    g_strfreev(attempt->traced_argv);
    return run->output != NULL;
}

/* Runs `count` sides at once, from `first` on. */
static bool run_together(Sides *sides, RunKind kind, int first, int count, Run **runs, GError **error) {
    Attempt attempt[SIDES] = {{.side = first}, {.side = first + 1}};
    Process process[SIDES] = {{0}};
    bool fine = true;
    for (int i = 0; i < count; i++)
        fine = fine && begin(sides, kind, &attempt[i], &process[i], error);
    fine = fine && processes_run(process, count, sides->input, error);
    for (int i = 0; i < count; i++) {
        runs[i] = g_new0(Run, 1);
        fine = conclude(sides, &attempt[i], &process[i], fine, runs[i], error);
    }
    for (int i = 0; i < count && !fine; i++)
        g_clear_pointer(&runs[i], run_free);
    return fine;
}

Run *sides_run_one(Sides *sides, RunKind kind, int side, GError **error) {
    Run *run = NULL;
    run_together(sides, kind, side, 1, &run, error);
    return run;
}

bool sides_run_both(Sides *sides, RunKind kind, Run *run[SIDES], GError **error) {
    if (!sides->take_turns)
        return run_together(sides, kind, SIDE_A, SIDES, run, error);
    run[SIDE_A] = sides_run_one(sides, kind, SIDE_A, error);
    run[SIDE_B] = run[SIDE_A] ? sides_run_one(sides, kind, SIDE_B, error) : NULL;
    if (!run[SIDE_B])
        g_clear_pointer(&run[SIDE_A], run_free);
    return run[SIDE_B] != NULL;
}
