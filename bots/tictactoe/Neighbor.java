import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A tic-tac-toe bot: it plays the empty cell that touches the most of its own pieces. */
public class Neighbor {
    // IMPROVE THIS: it does not yet see that it could win, or that it must block.
    /** Returns {row, col}. A cell of the board is 'X', 'O' or '*', and `line` in a row win. */
    static int[] chooseMove(char[][] board, char me, int line) {
        int[] best = null;
        int most = -1;
        for (int row = 0; row < board.length; row++) {
            for (int col = 0; col < board.length; col++) {
                if (board[row][col] == '*' && countAround(board, row, col, me) > most) {
                    best = new int[] {row, col};
                    most = countAround(board, row, col, me);
                }
            }
        }
        return best;
    }

    static int countAround(char[][] board, int row, int col, char mark) {
        int count = 0;
        for (int r = Math.max(row - 1, 0); r <= Math.min(row + 1, board.length - 1); r++) {
            for (int c = Math.max(col - 1, 0); c <= Math.min(col + 1, board.length - 1); c++) {
                if (board[r][c] == mark) count++;
            }
        }
        return count;
    }

    static char[][] readBoard(String json) {
        String[] rows = json.substring(json.indexOf('['), json.indexOf(']')).split(",");
        char[][] board = new char[rows.length][];
        for (int row = 0; row < rows.length; row++) {
            board[row] = rows[row].replaceAll("[^XO*]", "").toCharArray();
        }
        return board;
    }

    /** The first value of a key. The keeper's JSON is so plain that a regular expression can read it. */
    static String value(String json, String key) {
        Matcher match = Pattern.compile("\"" + key + "\": ?\"?(\\w+)").matcher(json);
        return match.find() ? match.group(1) : "";
    }

    // Stdout is for replies. To debug, use System.err.println(...) and `keeper run --trace`.
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int line = 0;
        for (String json = in.readLine(); json != null; json = in.readLine()) {
            String type = value(json, "type");
            if (type.equals("hello")) {
                line = Integer.parseInt(value(json, "line"));
                System.out.println("{\"ready\":true}");
            } else if (type.equals("turn")) {
                int[] move = chooseMove(readBoard(json), value(json, "you").charAt(0), line);
                System.out.println("{\"id\":" + value(json, "id") + ",\"turn\":" + value(json, "turn")
                        + ",\"row\":" + move[0] + ",\"col\":" + move[1] + "}");
            }
            System.out.flush();
        }
    }
}
