/* Usage: textbook N
 *
 * Counts N queens by recursion over three bit masks, from half of the first row. */
#include <stdio.h>
#include <stdlib.h>

static unsigned long long search(unsigned empty, unsigned left, unsigned right) {
    if (!empty) return 1;
    unsigned long long count = 0;
    for (unsigned open = empty & ~(left | right); open; open &= open - 1) {
        unsigned queen = open & -open;
        count += search(empty ^ queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return count;
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > 31) {
        fputs("usage: textbook N, with N from 1 to 31\n", stderr);
        return 2;
    }
    unsigned long long count = 0;
    for (int file = 0; 2 * file < n; file++) {
        unsigned queen = 1u << file, mirrors = 2 * file + 1 == n ? 1 : 2;
        count += mirrors * search(((1u << n) - 1) ^ queen, queen << 1, queen >> 1);
    }
    printf("%llu\n", count);
    return 0;
}
