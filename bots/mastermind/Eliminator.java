import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Mastermind bot that keeps state between turns: a list of the codes that are still possible, from which each
 * new clue removes some. It plays the possible code with the most different colors.
 */
public class Eliminator {
    private static final int MAX_CODES = 20_000_000;
    private static final List<String> allCodes = new ArrayList<>();

    // The state: the possible codes, and the clues that have been used on them.
    private static List<String> possible = allCodes;
    private static List<String> usedClues = new ArrayList<>();

    // IMPROVE THIS: any code that fits will win in the end, but some tell you more than others.
    static String chooseGuess(List<String> possible) {
        return possible.stream().max(Comparator.comparingLong(code -> code.chars().distinct().count())).get();
    }

    /** Brings the state up to date with a turn's history. */
    static void update(List<String> clues) {
        // State is only a shortcut. If the history does not continue what we know, it is another game.
        if (clues.size() < usedClues.size() || !clues.subList(0, usedClues.size()).equals(usedClues)) {
            possible = allCodes;
            usedClues = new ArrayList<>();
        }
        for (String clue : clues.subList(usedClues.size(), clues.size())) {
            String guess = value(clue, "guess");
            int exact = Integer.parseInt(value(clue, "exact"));
            int misplaced = Integer.parseInt(value(clue, "misplaced"));
            possible = new ArrayList<>(possible);
            possible.removeIf(code -> !fits(code, guess, exact, misplaced));
        }
        usedClues = clues;
    }

    /** Would the guess have got this feedback if the code were the secret? */
    static boolean fits(String code, String guess, int exact, int misplaced) {
        StringBuilder unmatched = new StringBuilder(code);
        int inPlace = 0;
        for (int peg = 0; peg < code.length(); peg++) {
            if (code.charAt(peg) == guess.charAt(peg)) inPlace++;
            int found = unmatched.indexOf(guess.substring(peg, peg + 1));
            if (found >= 0) unmatched.deleteCharAt(found);
        }
        int shared = code.length() - unmatched.length();
        return inPlace == exact && shared - inPlace == misplaced;
    }

    static void refuseLargeBoard(int pegs, int colors, boolean repeats) {
        double codes = 1;
        for (int peg = 0; peg < pegs; peg++) codes *= repeats ? colors : colors - peg;
        if (codes > MAX_CODES) {
            System.err.println("This board is too large for a bot that goes through all its codes. See builtin:stepwise.");
            System.exit(1);
        }
    }

    static void addCodes(String start, int pegs, String colors, boolean repeats) {
        if (start.length() == pegs) {
            allCodes.add(start);
            return;
        }
        for (char color : colors.toCharArray()) {
            if (repeats || start.indexOf(color) < 0) addCodes(start + color, pegs, colors, repeats);
        }
    }

    /** The first value of a key. The keeper's JSON is so plain that a regular expression can read it. */
    static String value(String json, String key) {
        Matcher match = Pattern.compile("\"" + key + "\": ?\"?(\\w+)").matcher(json);
        return match.find() ? match.group(1) : "";
    }

    /** The items of a turn's history, each as its JSON text. */
    static List<String> clues(String line) {
        String history = line.substring(line.indexOf('['), line.indexOf(']'));
        List<String> clues = new ArrayList<>();
        for (Matcher item = Pattern.compile("\\{.*?\\}").matcher(history); item.find(); ) {
            clues.add(item.group());
        }
        return clues;
    }

    // Stdout is for replies. To debug, use System.err.println(...) and `keeper run --trace`.
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String type = value(line, "type");
            if (type.equals("hello")) {
                boolean repeats = value(line, "repeats").equals("true");
                int pegs = Integer.parseInt(value(line, "pegs"));
                refuseLargeBoard(pegs, value(line, "colors").length(), repeats);
                addCodes("", pegs, value(line, "colors"), repeats);
                System.out.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                update(clues(line));
                System.out.println("{\"id\":" + value(line, "id") + ",\"turn\":" + value(line, "turn")
                        + ",\"guess\":\"" + chooseGuess(possible) + "\"}");
            }
            System.out.flush();
        }
    }
}
