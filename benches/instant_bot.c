/* A Mastermind bot for benchmarks: it answers at once, always with the same guess, so nearly every game has ten turns.
 *
 *     keeper run benches/instant_bot.c --games 100000 --window 64
 */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Returns what follows the prefix, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static void answer(const char *line) {
    const char *id = after(line, "{\"type\":\"turn\",");
    if (id) {
        /* The reply starts with a copy of the turn's "id":1,"turn":1, up to the second comma. */
        const char *comma = strchr(strchr(id, ',') + 1, ',');
        putchar('{');
        fwrite(id, 1, (size_t)(comma - id), stdout);
        fputs(",\"guess\":\"rrrr\"}\n", stdout);
    } else if (after(line, "{\"type\":\"hello\"")) {
        puts("{\"ready\":true}");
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
