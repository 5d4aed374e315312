//! Reports the outcome of `keeper compare`: a table and one sentence, or JSON.

use serde::Serialize;

use crate::game::Scoring;
use crate::seed::Seed;
use crate::stats::Estimate;
use crate::stats::race::{Race, RaceVerdict, Status};
use crate::util::grid::{Grid, Role};
use crate::util::text::{count, few, or_dash, printable, thousands};

#[derive(Serialize)]
struct Json<'a> {
    verdict: RaceVerdict,
    bots: Vec<Bot<'a>>,
    seed: &'a Seed,
    by: &'static str,
    margin: f64,
}

#[derive(Serialize)]
struct Bot<'a> {
    name: &'a str,
    games: u64,
    result: Option<f64>,
    faults: u64,
    dropped: bool,
}

pub fn json(race: &Race) -> impl Serialize {
    let bot = |bot: usize| {
        let runner = &race.runners[bot];
        Bot {
            name: &runner.name,
            games: runner.games,
            result: race.result(bot).map(|value| Estimate { value, interval: None }.rounded().value),
            faults: runner.faults,
            dropped: runner.status != Status::Racing,
        }
    };
    let bots = race.order().into_iter().map(bot).collect();
    Json { verdict: race.verdict(), bots, seed: &race.header.seed, by: race.by.name(), margin: race.margin }
}

/// Says what was played, and against whom.
pub fn title(race: &Race) -> String {
    let header = &race.header;
    match &header.bots[header.first_opponent()..] {
        [] if header.rules.profile().is_duel() => format!("{}; against each other", header.rules),
        [] => header.rules.to_string(),
        opponents => format!("{}; against {}", header.rules, printable(&few(opponents))),
    }
}

/// Returns a table of the bots, best first.
pub fn grid(race: &Race) -> Grid {
    let order = race.order();
    let runners = || order.iter().map(|&bot| &race.runners[bot]);
    let results = order.iter().map(|&bot| or_dash(race.result(bot).map(|result| format!("{result:.3}"))));
    let status = |status| match status {
        Status::Racing => "",
        Status::Behind => "clearly behind",
        Status::CannotPlay => "cannot play",
    };
    let mut grid = Grid::default();
    grid.words("Bot", runners().map(|runner| &runner.name))
        .with_role(Role::Names)
        .numbers("Games", runners().map(|runner| thousands(runner.games)))
        .numbers(race.by.title(), results);
    if runners().any(|runner| runner.faults > 0) {
        grid.numbers("Faults", runners().map(|runner| runner.faults));
    }
    grid.words("", runners().map(|runner| status(runner.status)));
    grid
}

/// Returns a sentence on why the bots that are left may only seem to be equal, if there is such a reason.
pub fn doubt(race: &Race) -> Option<&'static str> {
    let racing = race.racing();
    let is_reached = |bound: f64| {
        racing.iter().all(|&bot| race.result(bot).is_some_and(|result| (result - bound).abs() <= race.margin))
    };
    if race.are_identical() {
        Some(
            "They made the same moves in every game. If they should differ, check that the change or the setting reaches the bot.",
        )
    } else if racing.len() > 1
        && race.header.opponents > 0
        && race.header.rules.score_bounds().into_iter().any(is_reached)
    {
        Some("They all lose, or all win, nearly every game. Another --against may tell them apart.")
    } else {
        None
    }
}

/// Returns the conclusion of a race that is over, in plain words.
pub fn conclusion(race: &Race) -> String {
    let name = |bot: usize| printable(&race.runners[bot].name);
    let unit = match race.header.rules.profile().scoring {
        Scoring::Tries { title, .. } => title.to_lowercase(),
        Scoring::Range { .. } | Scoring::Points => "points".into(),
    };
    let racing = race.racing();
    let names = match &racing[..] {
        [rest @ .., last] if (1..10).contains(&rest.len()) => {
            format!("{} and {}", few(rest.iter().map(|&bot| name(bot))), name(*last))
        }
        _ => few(racing.iter().map(|&bot| name(bot))),
    };
    let is_pair = race.header.first_opponent() == 2;
    if let Some(opponent) = race.lost_opponent() {
        return format!("Nothing is known, as the opponent {} cannot play.", printable(&opponent.name));
    }
    match racing[..] {
        [] => "Nothing is known, as none of the bots can play.".into(),
        [best] if is_pair => {
            let comparison =
                format!("{} is {} than {}", name(0), if best == 0 { "better" } else { "worse" }, name(1));
            let [own, other] = [0, 1].map(|bot| race.result(bot).unwrap_or_default());
            match race.runners[1 - best].status {
                Status::CannotPlay => format!("{comparison}, as {} cannot play.", name(1 - best)),
                _ => format!("{comparison}, by about {:.2} {unit} a game.", (own - other).abs()),
            }
        }
        [_] => format!("The best is {names}."),
        _ if race.is_settled() => {
            let verdict = if is_pair { "equally good" } else { "the best, and equally good" };
            let opponents = &race.header.bots[race.header.first_opponent()..];
            let against = if opponents.is_empty() {
                "".into()
            } else {
                format!(" against {}", printable(&few(opponents)))
            };
            format!("{names} are {verdict}{against}, to within {} {unit} a game.", race.margin)
        }
        _ => format!(
            "It is not known which of {names} is {} after {}. Allow more --games, or a wider --margin.",
            if racing.len() == 2 { "better" } else { "best" },
            count(race.header.games.count.into(), "game")
        ),
    }
}
