/* Usage: launch REPORT COMMAND...
 *
 * Runs COMMAND, and writes its CPU seconds, wall seconds and peak bytes to the file REPORT.
 * A child's ru_maxrss starts from its parent's size at the fork, so the parent has to be as
 * small as this program: under Python, no command would seem to take less than Python does. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define MAXRSS_UNIT 1
#else
#define MAXRSS_UNIT 1024
#endif

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static double seconds(struct timeval t) { return t.tv_sec + t.tv_usec / 1e6; }

static int fail(const char *what) {
    perror(what);
    return 127;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: launch REPORT COMMAND...\n", stderr);
        return 2;
    }
    double start = now();
    pid_t child = fork();
    if (child < 0) return fail("fork");
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(fail(argv[2]));
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) return fail("wait4");
    double wall = now() - start;

    FILE *report = fopen(argv[1], "w");
    if (!report) return fail(argv[1]);
    fprintf(report, "%.6f %.6f %lld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime), wall,
            (long long)usage.ru_maxrss * MAXRSS_UNIT);
    if (fclose(report)) return fail(argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
