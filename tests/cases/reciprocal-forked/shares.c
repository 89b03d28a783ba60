#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PARTIES = 6 };

static void send_shares(int pipe, float seats) {
    float share[PARTIES];
    for (int i = 0; i < PARTIES; i++)
        share[i] = (2 * i + 1) / seats;
    _exit(write(pipe, share, sizeof share) != sizeof share);
}

int main(int argc, char **argv) {
    int ends[2];
    if (argc != 2 || pipe(ends) != 0)
        return 2;
    if (fork() == 0)
        send_shares(ends[1], atof(argv[1]));
    float share[PARTIES];
    if (read(ends[0], share, sizeof share) != sizeof share)
        return 2;
    wait(NULL);
    for (int i = 0; i < PARTIES; i++)
        printf("%.10f\n", 100.0 * share[i]);
}
