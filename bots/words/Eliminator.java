import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A word-guessing bot that starts each turn with all the answers, and lets each clue remove some. It plays the
 * possible word with the most different letters.
 */
public class Eliminator {
    // The secret is one of the rules' "answers". Their longer list "guesses" has every word that you may play.
    private static List<String> answers = new ArrayList<>();

    // IMPROVE THIS: any word that fits could win, but some tell you more than others.
    static String chooseGuess(List<String> possible) {
        return possible.stream().max(Comparator.comparingLong(word -> word.chars().distinct().count())).get();
    }

    /** The answers that could still be the secret. Each clue is like {"guess":"speed","marks":"00101"}. */
    static List<String> eliminate(List<String> clues) {
        List<String> possible = new ArrayList<>(answers);
        // The set holds a repeated clue only once.
        for (String clue : new LinkedHashSet<>(clues)) {
            String guess = value(clue, "guess");
            String marks = value(clue, "marks");
            possible.removeIf(word -> !feedback(word, guess).equals(marks));
        }
        return possible;
    }

    /** The marks that the guess would get, a digit for each letter: 2 exact, 1 misplaced, 0 absent. */
    static String feedback(String secret, String guess) {
        int[] unmatched = new int[128];
        for (int place = 0; place < secret.length(); place++) {
            if (secret.charAt(place) != guess.charAt(place)) unmatched[secret.charAt(place)]++;
        }
        StringBuilder marks = new StringBuilder();
        for (int place = 0; place < guess.length(); place++) {
            char letter = guess.charAt(place);
            if (letter == secret.charAt(place)) {
                marks.append('2');
            } else if (unmatched[letter] > 0) {
                marks.append('1');
                unmatched[letter]--;
            } else {
                marks.append('0');
            }
        }
        return marks.toString();
    }

    /** The first value of a key. The keeper's JSON is so plain that a regular expression can read it. */
    static String value(String json, String key) {
        Matcher match = Pattern.compile("\"" + key + "\": ?\"?(\\w+)").matcher(json);
        return match.find() ? match.group(1) : "";
    }

    /** The items of a key's list: words without their quotes, or objects as their JSON text. */
    static List<String> items(String json, String key) {
        int start = json.indexOf('[', json.indexOf("\"" + key + "\":"));
        String list = json.substring(start, json.indexOf(']', start));
        List<String> items = new ArrayList<>();
        for (Matcher item = Pattern.compile("\\{.*?\\}|\\w+").matcher(list); item.find(); ) {
            items.add(item.group());
        }
        return items;
    }

    // Stdout is for replies. To debug, use System.err.println(...) and `keeper run --trace`.
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String type = value(line, "type");
            if (type.equals("hello")) {
                answers = items(line, "answers");
                System.out.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                String guess = chooseGuess(eliminate(items(line, "history")));
                System.out.println("{\"id\":" + value(line, "id") + ",\"turn\":" + value(line, "turn")
                        + ",\"guess\":\"" + guess + "\"}");
            }
            System.out.flush();
        }
    }
}
