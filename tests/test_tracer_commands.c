/* Ordinary programs behave the same when traced, and what cannot be traced is reported. */
#include "support/tracing.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void behaves_the_same(void **command) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "words", "pear\napple\n10\n9\nfig\n");
    scratch_write(folder, "sum.c", "double sum(double *x, int n) { return n ? *x + sum(x + 1, n - 1) : 0; }\n");
    assert_int_equal(assert_same_when_traced(folder, *command), 0);
}

static void scripts_get_the_kernels_arguments(void **state) {
    (void)state;
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "show", "#!/bin/sh\nprintf '[%s]' \"$0\" \"$@\"\n");
    scratch_write(folder, "nested", "#! ./show  one  argument \t\nnever read\n");
    scratch_write(folder, "bare", "echo the shell runs what has no first line\n");
    must_run(folder, "chmod +x show nested bare");
    assert_int_equal(assert_same_when_traced(folder, "./show a ''"), 0);
    assert_int_equal(assert_same_when_traced(folder, "./nested b"), 0);
    assert_int_equal(assert_same_when_traced(folder, "sh -c './nested c; ./bare'"), 0);
}

static void instruction_sets_can_alternate(void **state) {
    (void)state;
    g_autoptr(Scratch) folder = scratch_new();
    build_for_tracing(folder, "gcc " FLAGS_I386, "processes.c");
    assert_int_equal(assert_same_when_traced(folder, "sh -c ./program"), 0);
}

static void statuses_and_signals_come_through(void **state) {
    (void)state;
    assert_int_equal(assert_same_when_traced(NULL, "sh -c 'exit 7'"), 7);
    assert_int_equal(assert_same_when_traced(NULL, "sh -c 'kill -TERM $$'"), 128 + SIGTERM);
    assert_int_equal(assert_same_when_traced(NULL, "sh -c 'kill -SEGV $$'"), 128 + SIGSEGV);
}

static CapturePlan plan_nothing(void *self, void *code, const Decoded *insn, uint64_t address, bool starts_block) {
    (void)self, (void)code, (void)insn, (void)address, (void)starts_block;
    return (CapturePlan){0};
}

/* `self` is the number of bytes that it will still take. */
static bool take_some(void *self, void *thread, const uint8_t *bytes, size_t size, const TraceExit *exits) {
    (void)thread, (void)bytes, (void)exits;
    return (*(int64_t *)self -= (int64_t)size) > 0;
}

static Ran *run_within(int64_t bytes, const Scratch *folder, const char *command, GError **error) {
    return run_words(folder, command, &(TraceSink){.self = &bytes, .plan = plan_nothing, .records = take_some}, error);
}

static void a_program_that_cannot_start_gives_the_shells_status(void **state) {
    (void)state;
    g_autoptr(Ran) missing = run_within(INT64_MAX, NULL, "./no-such-program", NULL);
    assert_int_equal(missing->status, 127);
    assert_contains(missing->err, "./no-such-program");
    g_autoptr(Ran) unfit = run_within(INT64_MAX, NULL, "./Makefile", NULL);
    assert_int_equal(unfit->status, 126);
}

static void the_sink_can_end_busy_and_sleeping_processes(void **state) {
    (void)state;
    g_autoptr(Ran) ran = run_within(10 << 20, NULL, "sh -c 'sleep 1000 & while :; do :; done'", NULL);
    assert_int_equal(ran->status, 128 + SIGKILL);
}

static bool die_when_busy(void *self, void *thread, const uint8_t *bytes, size_t size, const TraceExit *exits) {
    return take_some(self, thread, bytes, size, exits) || raise(SIGKILL);
}

/* The traced shell holds the pipe open for as long as it lives. */
static void programs_do_not_outlive_the_tracer(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t doomed = fork();
    if (doomed == 0) {
        TraceSink sink = {.self = &(int64_t){1 << 20}, .plan = plan_nothing, .records = die_when_busy};
        GStrv command =
            tracer_command(tracer_start(&sink, NULL), "/bin/sh", (char *[]){"sh", "-c", "while :; do :; done", NULL});
        g_spawn_sync(NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL, NULL, NULL, NULL);
        _exit(1);
    }
    close(ends[1]);
    char byte = 0;
    int status = 0;
    assert_int_equal(read(ends[0], &byte, 1), 0);
    assert_int_equal(waitpid(doomed, &status, 0), doomed);
    assert_true(WIFSIGNALED(status));
    close(ends[0]);
}

static void the_tracers_own_segment_is_refused(void **state) {
    (void)state;
    g_autoptr(Scratch) folder = scratch_new();
    build_for_tracing(folder, "gcc", "uses_gs.c");
    g_autoptr(GError) error = NULL;
    ran_free(run_within(INT64_MAX, folder, "./program", &error));
    assert_non_null(error);
    assert_contains(error->message, "it uses gs");
}

#define COMMAND(label, command)                                                                                        \
    { .name = (label), .test_func = behaves_the_same, .initial_state = (command) }

int main(void) {
    const struct CMUnitTest tests[] = {
        COMMAND("ls", "ls -lR /usr/include/Zydis"),
        COMMAND("sort", "sort -r words"),
        COMMAND("python3",
                "/usr/bin/python3 -c 'import math, sys; print(sum(map(math.sin, range(999))), sys.executable)'"),
        COMMAND("gcc", "gcc -O2 -S -o - sum.c"),
        COMMAND("pipeline", "sh -c 'yes | head -3; cat words | sort -n | tr a-z A-Z; echo $(wc -l < words)'"),
        cmocka_unit_test(scripts_get_the_kernels_arguments),
        cmocka_unit_test(instruction_sets_can_alternate),
        cmocka_unit_test(statuses_and_signals_come_through),
        cmocka_unit_test(a_program_that_cannot_start_gives_the_shells_status),
        cmocka_unit_test(the_sink_can_end_busy_and_sleeping_processes),
        cmocka_unit_test(programs_do_not_outlive_the_tracer),
        cmocka_unit_test(the_tracers_own_segment_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
