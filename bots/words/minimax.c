/* A word-guessing bot: among the answers that fit all the marks, it plays the one whose worst marks would leave
 * the fewest. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 10, MAX_WORDS = 40000, MAX_TRIED = 100, MAX_LINE = 1 << 21 };
enum { MAX_MARKS = 59049 }; /* 3 to the power of MAX_LENGTH */

typedef struct { char letters[MAX_LENGTH + 1]; } Word;

static int length;
/* The secret is one of the rules' "answers". Their longer list "guesses" has every word that you may play. */
static Word answers[MAX_WORDS];
static int answer_count;
static Word possible[MAX_WORDS];
static int possible_count;

/* The marks that the guess would get, as a number in base 3: 2 is exact, 1 is misplaced and 0 is absent. */
static int feedback(const Word *secret, const Word *guess) {
    char unmatched[26] = {0};
    for (int place = 0; place < length; place++) {
        if (secret->letters[place] != guess->letters[place]) unmatched[secret->letters[place] - 'a']++;
    }
    int marks = 0;
    for (int place = 0; place < length; place++) {
        char letter = guess->letters[place];
        marks *= 3;
        if (letter == secret->letters[place]) {
            marks += 2;
        } else if (unmatched[letter - 'a'] > 0) {
            marks += 1;
            unmatched[letter - 'a']--;
        }
    }
    return marks;
}

/* IMPROVE THIS: try other measures than the worst marks, or guesses that cannot be the secret. */
static const Word *choose_guess(void) {
    static int left[MAX_MARKS];
    int best = 0, best_worst = MAX_WORDS + 1;
    for (int guess = 0; guess < possible_count; guess += possible_count / MAX_TRIED + 1) {
        memset(left, 0, sizeof left);
        int worst = 0;
        for (int secret = 0; secret < possible_count; secret++) {
            int count = ++left[feedback(&possible[secret], &possible[guess])];
            if (count > worst) worst = count;
        }
        if (worst < best_worst) {
            best = guess;
            best_worst = worst;
        }
    }
    return &possible[best];
}

/* Keeps only the possible words against which the guess would have got these marks. */
static void keep_fitting(Word guess, int marks) {
    int kept = 0;
    for (int word = 0; word < possible_count; word++) {
        if (feedback(&possible[word], &guess) == marks) possible[kept++] = possible[word];
    }
    possible_count = kept;
}

/* What follows the first such key. The keeper's JSON is so plain that this is enough to read it. */
static const char *after(const char *json, const char *key) {
    return strstr(json, key) + strlen(key);
}

/* The word that follows the next quotation mark. */
static Word read_word(const char *json) {
    Word word = {""};
    memcpy(word.letters, strchr(json, '"') + 1, (size_t)length);
    return word;
}

static void read_answers(const char *line) {
    answer_count = 0;
    for (const char *item = after(line, "\"answers\":"); *item != ']'; item += strcspn(item + 1, ",]") + 1) {
        answers[answer_count++] = read_word(item);
    }
}

/* Starts from all the answers, and lets each item of the turn's history remove some. */
static void find_possible(const char *line) {
    memcpy(possible, answers, sizeof answers);
    possible_count = answer_count;
    const char *end = strchr(line, ']');
    for (const char *item = strchr(line + 1, '{'); item && item < end; item = strchr(item + 1, '{')) {
        const char *digits = strchr(after(item, "\"marks\":"), '"') + 1;
        keep_fitting(read_word(after(item, "\"guess\":")), (int)strtol(digits, NULL, 3));
    }
}

/* Stdout is for replies. To debug, use fprintf(stderr, ...) and `keeper run --trace`. */
int main(void) {
    static char line[MAX_LINE];
    while (fgets(line, sizeof line, stdin)) {
        char type[32] = "";
        sscanf(line, "{\"type\": \"%31[^\"]", type);
        if (strcmp(type, "hello") == 0) {
            length = atoi(after(line, "\"length\":"));
            read_answers(line);
            puts("{\"ready\":true}");
        } else if (strcmp(type, "turn") == 0) {
            find_possible(line);
            int id = atoi(after(line, "\"id\":")), turn = atoi(after(line, "\"turn\":"));
            printf("{\"id\":%d,\"turn\":%d,\"guess\":\"%s\"}\n", id, turn, choose_guess()->letters);
        }
        fflush(stdout);
    }
    return 0;
}
