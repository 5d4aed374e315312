import java.util.Random;
import java.util.Scanner;

/** Keeps a secret code, and gives feedback on a person's guesses. Test it with `keeper check --secret-keeper`. */
public class Mastermind {
    static final String COLORS = "roygbiv";
    static final int PEGS = 4;
    static final int MAX_TURNS = 10;

    static char[] drawSecret() {
        Random random = new Random();
        char[] secret = new char[PEGS];
        for (int peg = 0; peg < PEGS; peg++) {
            secret[peg] = COLORS.charAt(random.nextInt(COLORS.length()));
        }
        return secret;
    }

    /** The pegs that have the right color in the right place. */
    static int countExact(char[] secret, char[] guess) {
        int exact = 0;
        for (int peg = 0; peg < PEGS; peg++) {
            if (secret[peg] == guess[peg]) {
                exact++;
            }
        }
        return exact;
    }

    /** The pegs that have the right color in the wrong place. Each peg can be part of one match only. */
    static int countMisplaced(char[] secret, char[] guess) {
        // Pegs that match exactly are used up, so count only the others, color by color.
        int[] leftInSecret = new int[COLORS.length()];
        int[] leftInGuess = new int[COLORS.length()];
        for (int peg = 0; peg < PEGS; peg++) {
            if (secret[peg] != guess[peg]) {
                leftInSecret[COLORS.indexOf(secret[peg])]++;
                leftInGuess[COLORS.indexOf(guess[peg])]++;
            }
        }
        // Three reds in the guess and one in the secret make one match, not three.
        int misplaced = 0;
        for (int color = 0; color < COLORS.length(); color++) {
            misplaced += Math.min(leftInSecret[color], leftInGuess[color]);
        }
        return misplaced;
    }

    /** Asks until the player types a code. Returns null if the input ends first. */
    static char[] readGuess(Scanner input) {
        while (true) {
            System.out.print("Enter four colors: ");
            if (!input.hasNextLine()) {
                return null;
            }
            String line = input.nextLine().replace(" ", "");
            if (line.matches("[" + COLORS + "]{" + PEGS + "}")) {
                return line.toCharArray();
            }
            System.out.println("  A guess is " + PEGS + " of the letters " + COLORS + ".");
        }
    }

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        char[] secret = drawSecret();
        System.out.println("Welcome to Mastermind!");
        System.out.println("I have chosen a secret sequence of " + PEGS + " colors. Try to guess it.");

        for (int turn = 1; turn <= MAX_TURNS; turn++) {
            System.out.println();
            System.out.println("Turn #" + turn + ":");
            char[] guess = readGuess(input);
            if (guess == null) {
                return;
            }
            int exact = countExact(secret, guess);
            System.out.println("  Exact matches:     " + exact);
            System.out.println("  Misplaced matches: " + countMisplaced(secret, guess));
            if (exact == PEGS) {
                System.out.println("  You win!");
                return;
            }
        }
        System.out.println("  You lost: no turns are left. The secret was " + new String(secret) + ".");
    }
}
