/* A tic-tac-toe bot: it plays the empty cell nearest to the center. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 15, MAX_LINE = 1 << 16 };

typedef struct { int row, col; } Cell;

static int size;
static int line;                       /* so many in a row win */
static char me;                        /* 'X' or 'O' */
static char board[MAX_SIZE][MAX_SIZE]; /* 'X', 'O', or '*' for an empty cell */

/* IMPROVE THIS: it does not yet see that it could win, or that it must block. */
static Cell choose_move(void) {
    Cell best = {0, 0};
    int nearest = INT_MAX;
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            int distance = abs(2 * row - (size - 1)) + abs(2 * col - (size - 1));
            if (board[row][col] == '*' && distance < nearest) {
                best = (Cell){row, col};
                nearest = distance;
            }
        }
    }
    return best;
}

/* What follows the first such key. The keeper's JSON is so plain that this is enough to read it. */
static const char *after(const char *json, const char *key) {
    return strstr(json, key) + strlen(key);
}

static void read_turn(const char *json) {
    me = *strpbrk(after(json, "\"you\":"), "XO");
    const char *text = after(json, "\"board\":");
    for (int cell = 0; cell < size * size; cell++) {
        text = strpbrk(text, "XO*");
        board[cell / size][cell % size] = *text++;
    }
}

/* Stdout is for replies. To debug, use fprintf(stderr, ...) and `keeper run --trace`. */
int main(void) {
    static char json[MAX_LINE];
    while (fgets(json, sizeof json, stdin)) {
        char type[32] = "";
        sscanf(json, "{\"type\": \"%31[^\"]", type);
        if (strcmp(type, "hello") == 0) {
            size = atoi(after(json, "\"size\":"));
            line = atoi(after(json, "\"line\":"));
            puts("{\"ready\":true}");
        } else if (strcmp(type, "turn") == 0) {
            read_turn(json);
            Cell move = choose_move();
            int id = atoi(after(json, "\"id\":")), turn = atoi(after(json, "\"turn\":"));
            printf("{\"id\":%d,\"turn\":%d,\"row\":%d,\"col\":%d}\n", id, turn, move.row, move.col);
        }
        fflush(stdout);
    }
    return 0;
}
