//! `builtin:first` and `builtin:random`, which play from the moves that a referee lists.

use super::answer::mistake;
use super::object::Object;
use super::rules::Rules;
use super::state::View;
use crate::game::builtins::{Builtins, Strategy, choose_listed, uses_seed};
use crate::game::{Game, MoveError};
use crate::util::error::{Result, invalid};
use crate::util::text::excerpt;

/// The built-in bots of a referee's game.
pub struct FromListedMoves;

impl Builtins<Rules> for FromListedMoves {
    fn names(&self, rules: &Rules) -> &'static [&'static str] {
        if rules.listed_move.is_some() { &["first", "random"] } else { &[] }
    }

    fn strategy(&self, rules: &Rules, name: &str) -> Result<Box<dyn Strategy<Rules>>> {
        if !["first", "random"].contains(&name) {
            invalid!(
                "a referee's game has only builtin:first and builtin:random; if its lines are those of a built-in \
                 game, that game's bot plays as 'keeper bot {}'",
                excerpt(name)
            );
        }
        if self.names(rules).is_empty() {
            let opponent = if rules.profile().is_duel() { "as an opponent" } else { "in its place" };
            invalid!(
                "there is no builtin:{name} for {}, as its referee lists no usable \"moves\" in its deals; name a \
                 program {opponent}, or list the legal moves and test them with `keeper check --referee`",
                rules.title
            );
        }
        Ok(Box::new(Chooser { rules: rules.clone(), is_random: uses_seed(name) }))
    }
}

struct Chooser {
    rules: Rules,
    is_random: bool,
}

impl Strategy<Rules> for Chooser {
    fn choose(&self, view: &View, seed: u32) -> Option<Object> {
        choose_listed(self.rules.legal_moves(view)?, self.is_random, seed)
    }

    fn why_no_move(&self, view: &View) -> MoveError {
        let (question, answer) = view.source.as_deref().expect("a turn comes from an answer");
        let unlisted = || {
            let fix = r#"give "moves" in every turn, or play without the built-in bots"#;
            answer.blame(question.as_str(), mistake("gives a built-in bot a turn that lists no moves", fix))
        };
        self.rules.listed_moves(view).err().unwrap_or_else(unlisted).into()
    }

    fn sees_only_what_bots_do(&self) -> bool {
        false
    }
}
