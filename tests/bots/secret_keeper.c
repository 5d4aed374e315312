/* A correct secret-keeper as beginners write one: it never flushes, and seeds its secret by the clock. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    char secret[5] = "", guess[16];
    srand((unsigned)time(NULL));
    for (int peg = 0; peg < 4; peg++) secret[peg] = "roygbiv"[rand() % 7];
    printf("Welcome to Mastermind!\nI have chosen a secret sequence of 4 colors. Try to guess it.\n");
    for (int turn = 1; turn <= 10; turn++) {
        int unmatched[128] = {0}, exact = 0, shared = 0;
        printf("\nTurn #%d:\nEnter four colors: ", turn);
        if (scanf("%15s", guess) != 1) return 1;
        for (int peg = 0; peg < 4; peg++) unmatched[(int)secret[peg]]++;
        for (int peg = 0; peg < 4; peg++) {
            exact += secret[peg] == guess[peg];
            shared += unmatched[(int)guess[peg]]-- > 0;
        }
        printf("  Exact matches:     %d\n  Misplaced matches: %d\n", exact, shared - exact);
        if (exact == 4) {
            printf("  You win!\n");
            return 0;
        }
    }
    printf("The secret was %s.\n", secret);
}
