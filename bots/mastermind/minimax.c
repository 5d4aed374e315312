/* A Mastermind bot: among the codes that fit all the feedback, it plays the one whose worst answer would leave
 * the fewest. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PEGS = 32, MAX_TURNS = 1000, MAX_KEPT = 4096, MAX_TRIED = 100, MAX_LINE = 1 << 16 };
static const double MAX_CODES = 1e9;

typedef struct { char pegs[MAX_PEGS + 1]; } Code;
typedef struct { int exact, misplaced; } Feedback;
typedef struct { Code guess; Feedback feedback; } Clue;

static int pegs;
static char colors[37];
static bool repeats;

static Clue history[MAX_TURNS];
static int clue_count;
static Code possible[MAX_KEPT];
static int possible_count;

static Feedback feedback(const Code *secret, const Code *guess) {
    char unmatched[128] = {0};
    int exact = 0, shared = 0;
    for (int peg = 0; peg < pegs; peg++) unmatched[(int)secret->pegs[peg]]++;
    for (int peg = 0; peg < pegs; peg++) {
        exact += secret->pegs[peg] == guess->pegs[peg];
        shared += unmatched[(int)guess->pegs[peg]]-- > 0;
    }
    return (Feedback){exact, shared - exact};
}

/* IMPROVE THIS: try other measures than the worst answer, or guesses that cannot be the secret. */
static const Code *choose_guess(void) {
    int best = 0, best_worst = MAX_KEPT + 1;
    for (int guess = 0; guess < possible_count; guess += possible_count / MAX_TRIED + 1) {
        int left[MAX_PEGS + 1][MAX_PEGS + 1] = {{0}}, worst = 0;
        for (int secret = 0; secret < possible_count; secret++) {
            Feedback answer = feedback(&possible[secret], &possible[guess]);
            int count = ++left[answer.exact][answer.misplaced];
            if (count > worst) worst = count;
        }
        if (worst < best_worst) {
            best = guess;
            best_worst = worst;
        }
    }
    return &possible[best];
}

/* Could this code be the secret? Only if it explains every answer so far. */
static bool fits(const Code *code) {
    for (const Clue *clue = history; clue < history + clue_count; clue++) {
        Feedback answer = feedback(code, &clue->guess);
        if (answer.exact != clue->feedback.exact || answer.misplaced != clue->feedback.misplaced) return false;
    }
    return true;
}

/* Fills the pegs from `peg` on in every way, and keeps the codes that fit. */
static void find_possible(Code code, int peg) {
    if (peg == pegs) {
        if (fits(&code)) possible[possible_count++] = code;
        return;
    }
    for (const char *color = colors; *color && possible_count < MAX_KEPT; color++) {
        code.pegs[peg] = *color;
        if (repeats || !memchr(code.pegs, *color, (size_t)peg)) find_possible(code, peg + 1);
    }
}

static double count_codes(void) {
    double codes = 1;
    for (int peg = 0; peg < pegs; peg++) codes *= (double)strlen(colors) - (repeats ? 0 : peg);
    return codes;
}

/* What follows the first such key. The keeper's JSON is so plain that this is enough to read it. */
static const char *after(const char *json, const char *key) {
    return strstr(json, key) + strlen(key);
}

static void read_history(const char *line) {
    clue_count = 0;
    const char *end = strchr(line, ']');
    for (const char *item = strchr(line + 1, '{'); item && item < end; item = strchr(item + 1, '{')) {
        Clue *clue = &history[clue_count++];
        sscanf(after(item, "\"guess\":"), " \"%32[^\"]", clue->guess.pegs);
        clue->feedback.exact = atoi(after(item, "\"exact\":"));
        clue->feedback.misplaced = atoi(after(item, "\"misplaced\":"));
    }
}

/* Stdout is for replies. To debug, use fprintf(stderr, ...) and `keeper run --trace`. */
int main(void) {
    static char line[MAX_LINE];
    while (fgets(line, sizeof line, stdin)) {
        char word[32] = "";
        sscanf(line, "{\"type\": \"%31[^\"]", word);
        if (strcmp(word, "hello") == 0) {
            pegs = atoi(after(line, "\"pegs\":"));
            sscanf(after(line, "\"colors\":"), " \"%36[^\"]", colors);
            sscanf(after(line, "\"repeats\":"), " %4s", word);
            repeats = strcmp(word, "true") == 0;
            if (count_codes() > MAX_CODES) {
                fputs("This board is too large for a bot that goes through all its codes. See builtin:stepwise.\n", stderr);
                return 1;
            }
            puts("{\"ready\":true}");
        } else if (strcmp(word, "turn") == 0) {
            read_history(line);
            possible_count = 0;
            find_possible((Code){""}, 0);
            int id = atoi(after(line, "\"id\":")), turn = atoi(after(line, "\"turn\":"));
            printf("{\"id\":%d,\"turn\":%d,\"guess\":\"%s\"}\n", id, turn, choose_guess()->pegs);
        }
        fflush(stdout);
    }
    return 0;
}
