/* A referee for Connect Four: X and O drop discs into columns, and the first with four in a row wins.
 *
 *     keeper run --referee referees/connect_four.c bots/connect_four/win_or_block.py builtin:random
 *
 * Seat 0 is X. The state is the columns played so far, as a string of digits such as "3342". */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 6, COLUMNS = 7, LINE = 4, CELLS = ROWS * COLUMNS };
static const char DISCS[] = "XO";

typedef struct {
    char board[ROWS][COLUMNS]; /* from the top: 'X', 'O', or '*' for an empty cell */
    char played[CELLS + 1];    /* the state */
    int count;                 /* how many discs have been played */
    bool won;                  /* whether the last disc made a line */
} Game;

static Game new_game(void) {
    Game game = {0};
    memset(game.board, '*', sizeof game.board);
    return game;
}

static bool has_room(const Game *game, int column) {
    return game->board[0][column] == '*';
}

static bool is_over(const Game *game) {
    return game->won || game->count == CELLS;
}

/* Counts the discs like this one that follow it in one direction. */
static int run(const Game *game, int row, int column, int down, int across) {
    int r = row + down, c = column + across;
    if (r < 0 || r >= ROWS || c < 0 || c >= COLUMNS || game->board[r][c] != game->board[row][column]) return 0;
    return 1 + run(game, r, c, down, across);
}

/* Plays the next disc. The column must have room. */
static void drop(Game *game, int column) {
    static const int DIRECTIONS[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    int row = ROWS - 1;
    while (game->board[row][column] != '*') row--;
    game->board[row][column] = DISCS[game->count % 2];
    game->played[game->count++] = (char)('0' + column);
    for (int way = 0; way < 4; way++) {
        int down = DIRECTIONS[way][0], across = DIRECTIONS[way][1];
        if (run(game, row, column, down, across) + 1 + run(game, row, column, -down, -across) >= LINE) game->won = true;
    }
}

static void print_board(const Game *game) {
    printf("\"board\":[");
    for (int row = 0; row < ROWS; row++) printf("%s\"%.*s\"", row ? "," : "", COLUMNS, game->board[row]);
    printf("]");
}

static void print_picture(const Game *game) {
    printf("\"picture\":\"");
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            char cell = game->board[row][column];
            printf("%c%s", cell == '*' ? '.' : cell, column < COLUMNS - 1 ? " " : "\\n");
        }
    }
    for (int column = 0; column < COLUMNS; column++) printf("%s%d", column ? " " : "", column);
    if (!is_over(game)) printf("\\n%c to move", DISCS[game->count % 2]);
    printf("\"");
}

static void print_moves(const Game *game) {
    int listed = 0;
    printf("\"moves\":[");
    for (int column = 0; column < COLUMNS; column++) {
        if (has_room(game, column)) printf("%s{\"column\":%d}", listed++ ? "," : "", column);
    }
    printf("]");
}

/* Prints the next turn, or the ending if the game is over. */
static void print_position(const Game *game) {
    int seat = game->count % 2; /* who moves next, and so who has lost if the last disc won */
    if (is_over(game)) {
        printf("{\"scores\":%s,\"end\":{", !game->won ? "[0.5,0.5]" : seat == 0 ? "[0,1]" : "[1,0]");
        print_board(game);
        printf("},");
    } else {
        printf("{\"state\":\"%s\",\"seat\":%d,\"view\":{\"you\":\"%c\",", game->played, seat, DISCS[seat]);
        print_board(game);
        printf("},");
        print_moves(game);
        printf(",");
    }
    print_picture(game);
    printf("}\n");
}

static void hello(void) {
    printf("{\"game\":\"connect_four\",\"rules\":{\"rows\":%d,\"columns\":%d,\"line\":%d},", ROWS, COLUMNS, LINE);
    printf("\"move\":[\"column\"],\"seats\":2}\n");
}

/* The seed chooses each side's first disc, so that two bots do not play the same game over and over. */
static void deal(unsigned long seed) {
    Game game = new_game();
    drop(&game, (int)(seed % COLUMNS));
    drop(&game, (int)(seed / COLUMNS % COLUMNS));
    print_position(&game);
}

/* `value` is the three characters after "column":. The bot may have sent any JSON, so accept only a digit and two
 * closing braces. Reading it with atoi would take 3.5 for 3, and "three" for 0. */
static void move(const char *played, const char *value) {
    Game game = new_game();
    for (const char *digit = played; *digit; digit++) drop(&game, *digit - '0');
    int column = value[0] - '0';
    if (column < 0 || column >= COLUMNS || strncmp(value + 1, "}}", 2) != 0) {
        printf("{\"illegal\":\"the column must be a whole number from 0 to %d\"}\n", COLUMNS - 1);
    } else if (!has_room(&game, column)) {
        printf("{\"illegal\":\"column %d is full\"}\n", column);
    } else {
        drop(&game, column);
        print_position(&game);
    }
}

/* Reads a line, and drops whatever does not fit. Only an illegal move makes a line that long. */
static bool read_line(char *line, int size) {
    if (!fgets(line, size, stdin)) return false;
    if (!strchr(line, '\n')) {
        for (int next = 0; next != '\n' && next != EOF;) next = getchar();
    }
    return true;
}

/* The keeper's lines have a fixed layout, so each is matched from its start. Searching a line for a key is not safe,
 * because the bot's value could contain that key. */
int main(void) {
    char line[256];
    while (read_line(line, sizeof line)) {
        unsigned long seed;
        char played[CELLS + 1], value[4];
        if (sscanf(line, "{\"type\":\"deal\",\"seed\":\"%8lx", &seed) == 1) {
            deal(seed);
        } else if (sscanf(line, "{\"type\":\"move\",\"state\":\"%42[^\"]\",\"move\":{\"column\":%3s",
                          played, value) == 2) {
            move(played, value);
        } else {
            hello();
        }
        fflush(stdout);
    }
    return 0;
}
