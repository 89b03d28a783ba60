/* Does what its argument names, and prints to standard error the events that the sink must get for it. */
#include <assert.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(...) fprintf(stderr, __VA_ARGS__)
/* The sink notes when one of these runs. */
#define MARK(number) __asm__ volatile(".byte 0x0f, 0x1f, 0x80, " #number ", 0, 0, 0x7a")

static char text[] = "0123456789";

static void expect_write(int fd, int offset, int from, int size) {
    struct stat status;
    fstat(fd, &status);
    EXPECT("wrote %ju:%ju at %d from %p, %d\n", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, offset, text + from,
           size);
}

static void files(void) {
    int fd = open("file", O_RDWR | O_CREAT, 0600);
    assert(lseek(fd, 100, SEEK_SET) == 100 && write(fd, text, 4) == 4);
    expect_write(fd, 100, 0, 4);
    assert(writev(fd, (struct iovec[]){{text + 5, 2}, {text, 0}, {text + 1, 3}}, 3) == 5);
    expect_write(fd, 104, 5, 2);
    expect_write(fd, 106, 1, 3);
    assert(pwrite(fd, text, 6, 20) == 6);
    expect_write(fd, 20, 0, 6);
    assert(pread(fd, text, 10, 106) == 3);
    EXPECT("overwritten %p, 3\n", text);
    assert(preadv(fd, (struct iovec[]){{text + 1, 2}, {text + 4, 5}}, 2, 106) == 3);
    EXPECT("overwritten %p, 2\noverwritten %p, 1\n", text + 1, text + 4);
}

static void streams(void) {
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], text, 3) == 3);
    expect_write(ends[1], 0, 0, 3);
    if (fork() == 0)
        execlp("sh", "sh", "-c", "printf 1234 >&4", NULL);
    wait(NULL);
    EXPECT("forked\nended\nexecuted\nended\n");
    assert(ends[1] == 4 && write(ends[1], text, 2) == 2);
    expect_write(ends[1], 7, 0, 2);
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && send(ends[0], text + 2, 5, 0) == 5);
    expect_write(ends[0], 0, 2, 5);
    assert(recv(ends[1], text, 10, 0) == 5);
    EXPECT("overwritten %p, 5\n", text);
}

static void mappings(void) {
    char *memory = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT("overwritten %p, 12288\n", memory);
    assert(mremap(memory, 4096, 8192, MREMAP_MAYMOVE | MREMAP_FIXED, memory + 4096) == memory + 4096);
    EXPECT("moved %p to %p, 4096\noverwritten %p, 4096\n", memory, memory + 4096, memory + 8192);
}

static atomic_int turn;

static void await_turn(int number) {
    while (atomic_fetch_add(&turn, 0) != number)
        ;
}

static void *answer(void *unused) {
    for (int i = 1; i < 20; i += 2) {
        await_turn(i);
        MARK(2);
        turn++;
    }
    return unused;
}

static void threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, answer, NULL);
    EXPECT("cloned\n");
    for (int i = 0; i < 20; i += 2)
        EXPECT("mark 1\nmark 2\n");
    for (int i = 0; i < 20; i += 2) {
        await_turn(i);
        MARK(1);
        turn++;
    }
    pthread_join(thread, NULL);
    EXPECT("ended\n");
}

static void handle(int signal) {
    (void)signal;
    MARK(2);
}

static void signals(void) {
    signal(SIGUSR1, handle);
    MARK(1);
    raise(SIGUSR1);
    MARK(3);
    EXPECT("mark 1\nsignal entered\nmark 2\nsignal returned\nmark 3\n");
}

extern const char bad_store[];

static void crash(void) {
    EXPECT("mark 1\ncrashed at %p in program\n", bad_store);
    fflush(stderr);
    MARK(1);
    __asm__ volatile("bad_store: movb $0, 0");
    MARK(2);
}

extern const char endless_call[];

static void overflow(void) {
    EXPECT("crashed at %p in program\n", endless_call);
    fflush(stderr);
    __asm__ volatile("endless_call: call endless_call");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"files", files},     {"streams", streams}, {"mappings", mappings}, {"threads", threads},
                 {"signals", signals}, {"crash", crash},     {"overflow", overflow}};
    static char buffer[4096];
    setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    void *volatile first = malloc(1); /* sets up the heap */
    free(first);
    MARK(0);
    for (unsigned i = 0; i < sizeof cases / sizeof *cases; i++)
        if (argc > 1 && strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
}
