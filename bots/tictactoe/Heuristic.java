import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The heuristic tic-tac-toe player, move for move the same as builtin:heuristic.
 *
 * <p>A path is any run of cells that would win. Each path adds a defensive and an offensive value to its empty
 * cells, and the cell with the largest sum is played. `keeper explain` shows both arrays for any board.
 */
public class Heuristic {
    private static final int CRITICAL = 10_000;
    private static final int WINNING = 1_000_000;
    private static final int MAX_REMEMBERED_CELLS = 1 << 19;
    private static final int NO_MOVE = -1;

    /** What the memory holds for one board. Cells are numbered row by row, as in the board's text. */
    private static final class Entry {
        int[] defensive;
        int[] offensive;
        int timesMet;
    }

    private final int size;
    private final int line;
    private final List<int[]> paths = new ArrayList<>();
    private final Map<String, Entry> memory = new HashMap<>();
    private int hits;
    private int misses;

    Heuristic(int size, int line) {
        this.size = size;
        this.line = line;
        for (int cell = 0; cell < size * size; cell++) {
            addPath(cell, 0, 1);
            addPath(cell, 1, 0);
            addPath(cell, 1, 1);
            addPath(cell, 1, -1);
        }
    }

    private void addPath(int start, int down, int across) {
        int[] path = new int[line];
        for (int step = 0; step < line; step++) {
            int row = start / size + step * down;
            int col = start % size + step * across;
            if (row >= size || col < 0 || col >= size) return;
            path[step] = row * size + col;
        }
        paths.add(path);
    }

    int defensiveValue(int own, int opposing) {
        if (own > 0) return 0;
        return opposing == line - 1 ? CRITICAL : (opposing + 1) * (opposing + 1);
    }

    int offensiveValue(int own, int opposing) {
        if (opposing > 0) return 0;
        return own == line - 1 ? WINNING : (own + 1) * (own + 1);
    }

    Entry computeArrays(String board, char me) {
        Entry entry = new Entry();
        entry.defensive = new int[board.length()];
        entry.offensive = new int[board.length()];
        for (int[] path : paths) {
            int own = 0;
            int opposing = 0;
            for (int cell : path) {
                if (board.charAt(cell) == me) own++;
                else if (board.charAt(cell) != '*') opposing++;
            }
            for (int cell : path) {
                if (board.charAt(cell) != '*') continue;
                entry.defensive[cell] += defensiveValue(own, opposing);
                entry.offensive[cell] += offensiveValue(own, opposing);
            }
        }
        return entry;
    }

    /** Looks in the memory before it computes. The board alone is the key, as it shows whose turn it is. */
    Entry recall(String board, char me) {
        Entry entry = memory.get(board);
        if (entry != null) {
            hits++;
        } else {
            misses++;
            makeRoom();
            entry = computeArrays(board, me);
            memory.put(board, entry);
        }
        entry.timesMet++;
        return entry;
    }

    /** A full memory forgets the boards that it met least often, until half its room is free. */
    private void makeRoom() {
        int capacity = MAX_REMEMBERED_CELLS / (size * size);
        if (memory.size() < capacity) return;
        for (int times = 1; memory.size() > capacity / 2; times *= 2) {
            int rarely = times;
            memory.values().removeIf(entry -> entry.timesMet <= rarely);
        }
    }

    /** The first cell with the largest sum, or NO_MOVE if both arrays are all zero. */
    static int bestMove(Entry entry) {
        int best = NO_MOVE;
        int bestSum = 0;
        for (int cell = 0; cell < entry.defensive.length; cell++) {
            int sum = entry.defensive[cell] + entry.offensive[cell];
            if (sum > bestSum) {
                best = cell;
                bestSum = sum;
            }
        }
        return best;
    }

    int chooseMove(String board, char me) {
        int best = bestMove(recall(board, me));
        return best == NO_MOVE ? board.indexOf('*') : best;
    }

    /** The first value of a key. The keeper's JSON is so plain that a regular expression can read it. */
    static String value(String json, String key) {
        Matcher match = Pattern.compile("\"" + key + "\": ?\"?(\\w+)").matcher(json);
        return match.find() ? match.group(1) : "";
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        Heuristic player = null;
        for (String text = in.readLine(); text != null; text = in.readLine()) {
            String type = value(text, "type");
            if (type.equals("hello")) {
                player = new Heuristic(Integer.parseInt(value(text, "size")), Integer.parseInt(value(text, "line")));
                System.out.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                String board = text.substring(text.indexOf('['), text.indexOf(']')).replaceAll("[^XO*]", "");
                int cell = player.chooseMove(board, value(text, "you").charAt(0));
                System.out.println("{\"id\":" + value(text, "id") + ",\"turn\":" + value(text, "turn")
                        + ",\"row\":" + cell / player.size + ",\"col\":" + cell % player.size + "}");
            }
            System.out.flush();
        }
        if (player != null) System.err.println("memory: " + player.hits + " hits, " + player.misses + " misses");
    }
}
