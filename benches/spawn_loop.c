/* The floor: starts a program on each input, reads its output, and waits. Usage: loop COUNT PROGRAM... */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    for (int n = 0; argc > 2 && n < atoi(argv[1]); n++) {
        char input[64], output[4096];
        int ends[2], status;
        pid_t child;
        posix_spawn_file_actions_t streams;
        snprintf(input, sizeof input, "fixtures/sum/all/%d.in", n);
        if (pipe2(ends, O_CLOEXEC)) return 1;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&streams, ends[1], 1);
        if (posix_spawn(&child, argv[2], &streams, NULL, argv + 2, environ)) return 1;
        posix_spawn_file_actions_destroy(&streams);
        close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) {}
        close(ends[0]);
        if (waitpid(child, &status, 0) < 0 || status) return 1;
    }
    return 0;
}
