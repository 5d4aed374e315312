//! `keeper play`, with a person's typing on stdin.

use crate::desk::Desk;

const TRANSCRIPT: &str = include_str!("../samples/transcript.txt");

#[test]
fn the_transcript_is_exact_however_the_guesses_are_typed() {
    let desk = Desk::new();
    assert_eq!(desk.typing("play --secret ggoo", "rigo\nvogb\ngoog\nggoo\n").exits(0).out, TRANSCRIPT);
    let sloppy =
        desk.typing("play --secret GGOO", "RIGO\r\nvog\n\nv, o, g, b\nxxxx\n g o o g\nggoo").exits(0);
    assert_eq!(
        sloppy.says("4 pegs, not 3").says("'x' is not one of the colors").says("r red").out,
        TRANSCRIPT
    );
}

#[test]
fn repeats_losses_and_leaving_are_handled_politely() {
    let desk = Desk::new();
    let lost = desk.typing("play --secret ggoo --max-turns 3", "rrrr\nrrrr\nrrrr\nggoo\n").exits(0);
    lost.says("rrrr 2 times").says("rrrr 3 times").prints("You lost").prints("The secret was ggoo.");
    desk.typing("play --seed 42", "rrrr\n").exits(0).prints("Goodbye! The secret was vvyv.");
    desk.typing("play --pegs 1 --secret r", "r\n").exits(0).prints("Enter one color: r\n");
}

#[test]
fn the_coach_reviews_a_persons_game() {
    let coached = Desk::new().typing("play --secret ggoo --coach", "rigo\nvogb\ngoog\nggoo\n").exits(0);
    assert!(coached.out.starts_with(TRANSCRIPT));
    coached.prints("2401").prints("Gave away");
}

#[test]
fn tictactoe_is_played_from_either_side() {
    let desk = Desk::new();
    let play = |options: &str, moves| {
        desk.typing(&format!("play --game tictactoe --size 3 {options}"), moves).exits(0)
    };
    let lost = play("--coach --against builtin:perfect", "0 0\nleft\n3 0\n0,0\n01\n(2, 2)\n");
    let lost = lost.says("such as 0 2").says("count from 0 to 2").says("already taken by X");
    lost.prints("You lost.").prints("gave away a draw; row 2, column 0 keeps it");
    play("--as o --against 'keeper bot heuristic'", "").prints("X plays row 1, column 1.").prints("Goodbye!");
}
