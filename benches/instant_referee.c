/* A referee for benchmarks: it answers at once, and sends a bot the same keys as Keeper's default Mastermind.
 *
 *     keeper run --referee benches/instant_referee.c benches/instant_bot.c --games 100000 --window 64
 *
 * The state is one string: the secret, and then each guess with its two digits of feedback, as in "bovbivvo11". */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PEGS = 4, MAX_TURNS = 10, CLUE = PEGS + 2, SEED_WORD = 8 };
static const char COLORS[] = "roygbiv";

/* Returns what follows the prefix, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Copies the text to `out`, and returns its end there. A turn is built with this because printf is much slower. */
static char *put(char *out, const char *text, size_t length) {
    memcpy(out, text, length);
    return out + length;
}
#define PUT_LITERAL(out, text) put(out, text, sizeof text - 1)

static void print_turn(const char *state, size_t length) {
    char line[1024];
    char *out = PUT_LITERAL(line, "{\"state\":\"");
    out = put(out, state, length);
    out = PUT_LITERAL(out, "\",\"view\":{\"history\":[");
    for (size_t clue = PEGS; clue < length; clue += CLUE) {
        if (clue > PEGS) *out++ = ',';
        out = PUT_LITERAL(out, "{\"guess\":\"");
        out = put(out, state + clue, PEGS);
        out = PUT_LITERAL(out, "\",\"exact\":");
        *out++ = state[clue + PEGS];
        out = PUT_LITERAL(out, ",\"misplaced\":");
        *out++ = state[clue + PEGS + 1];
        *out++ = '}';
    }
    out = PUT_LITERAL(out, "]}}\n");
    fwrite(line, 1, (size_t)(out - line), stdout);
}

/* Each of the seed's four words chooses one peg. */
static void deal(const char *seed) {
    char secret[PEGS];
    for (int peg = 0; peg < PEGS; peg++) {
        char word[SEED_WORD + 1] = "";
        memcpy(word, seed + peg * SEED_WORD, SEED_WORD);
        secret[peg] = COLORS[strtoul(word, NULL, 16) % strlen(COLORS)];
    }
    print_turn(secret, PEGS);
}

/* `state` is the line from the state's first letter on, so it starts with the secret. */
static void move(const char *state) {
    size_t length = strcspn(state, "\"");
    const char *guess = after(state + length, "\",\"move\":{\"guess\":\"");
    if (!guess || strspn(guess, COLORS) != PEGS || guess[PEGS] != '"') {
        puts("{\"illegal\":\"the guess must be a string of 4 letters from roygbiv\"}");
        return;
    }
    signed char unmatched[128] = {0};
    int exact = 0, shared = 0;
    for (int peg = 0; peg < PEGS; peg++) unmatched[(int)state[peg]]++;
    for (int peg = 0; peg < PEGS; peg++) {
        exact += state[peg] == guess[peg];
        shared += unmatched[(int)guess[peg]]-- > 0;
    }
    int turns = (int)(length - PEGS) / CLUE + 1;
    if (exact == PEGS || turns >= MAX_TURNS) {
        printf("{\"scores\":[%d],\"end\":{\"secret\":\"%.*s\"}}\n", exact == PEGS ? turns : MAX_TURNS + 1, PEGS, state);
        return;
    }
    char next[PEGS + MAX_TURNS * CLUE];
    char *out = put(put(next, state, length), guess, PEGS);
    *out++ = (char)('0' + exact);
    *out++ = (char)('0' + shared - exact);
    print_turn(next, length + CLUE);
}

static void answer(const char *line) {
    const char *rest;
    if ((rest = after(line, "{\"type\":\"move\",\"state\":\""))) {
        move(rest);
    } else if ((rest = after(line, "{\"type\":\"deal\",\"seed\":\""))) {
        deal(rest);
    } else {
        puts("{\"game\":\"mastermind\",\"rules\":{\"pegs\":4,\"colors\":\"roygbiv\",\"repeats\":true,\"max_turns\":10},"
             "\"move\":[\"guess\"],\"seats\":1,\"best\":1,\"worst\":11}");
    }
}

/* Answers every whole line that has arrived, and only then writes, so that a window of games costs one write. */
int main(void) {
    static char input[1 << 20], output[1 << 20];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    size_t held = 0;
    for (ssize_t got; (got = read(STDIN_FILENO, input + held, sizeof input - held)) > 0;) {
        char *line = input, *end = input + held + got;
        for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
            *newline = '\0';
            answer(line);
        }
        held = (size_t)(end - line);
        memmove(input, line, held);
        if (fflush(stdout) != 0) return 1;
    }
    return 0;
}
