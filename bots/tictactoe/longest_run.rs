//! A tic-tac-toe bot: it plays the empty cell that gives it the most in a row.

/// Rows of `b'X'`, `b'O'`, and `b'*'` for an empty cell.
type Board = Vec<Vec<u8>>;
type Cell = (usize, usize);

// IMPROVE THIS: it does not yet see that it must block, or that a run has no room to grow.
fn choose_move(board: &Board, me: u8, line: usize) -> Cell {
    let cells = (0..board.len()).flat_map(|row| (0..board.len()).map(move |col| (row, col)));
    let empty = cells.filter(|&(row, col)| board[row][col] == b'*');
    empty.max_by_key(|&cell| longest_run(board, cell, me).min(line)).expect("a turn has an empty cell")
}

/// How many in a row the mark would have through this cell, if it played there.
fn longest_run(board: &Board, (row, col): Cell, mark: u8) -> usize {
    let at = |down, across| board.get(row.checked_add_signed(down)?)?.get(col.checked_add_signed(across)?);
    let count =
        |down: isize, across: isize| (1..).take_while(|n| at(n * down, n * across) == Some(&mark)).count();
    let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
    let runs = directions.map(|(down, across)| count(down, across) + 1 + count(-down, -across));
    runs.into_iter().fold(1, usize::max)
}

/// The first value of a key. The keeper's JSON is so plain that this is enough to read it.
fn value<'a>(json: &'a str, key: &str) -> &'a str {
    let rest = json.split_once(&format!("\"{key}\":")).map_or("", |(_, rest)| rest);
    rest.trim_start_matches([' ', '"']).split(['"', ',', '}']).next().unwrap_or("")
}

fn read_board(json: &str) -> Board {
    let rows = json.split(['[', ']']).nth(1).unwrap_or("").split(',');
    rows.map(|row| row.trim_matches([' ', '"']).into()).collect()
}

// Stdout is for replies, and `println!` flushes it. To debug, use `eprintln!` and `keeper run --trace`.
fn main() {
    let mut line = 0;
    for json in std::io::stdin().lines().map_while(Result::ok) {
        match value(&json, "type") {
            "hello" => {
                line = value(&json, "line").parse().expect("the keeper sends a number here");
                println!(r#"{{"ready":true}}"#);
            }
            "turn" => {
                let (row, col) = choose_move(&read_board(&json), value(&json, "you").as_bytes()[0], line);
                let (id, turn) = (value(&json, "id"), value(&json, "turn"));
                println!(r#"{{"id":{id},"turn":{turn},"row":{row},"col":{col}}}"#);
            }
            _ => {}
        }
    }
}
