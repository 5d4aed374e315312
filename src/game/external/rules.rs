//! The rules of a referee's game: what a record says about them, and the link to the referee that knows the rest.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

use super::answer::{Answer, mistake, parse};
use super::link::{Question, RefereeFiles, RefereeLink};
use super::object::Object;
use super::position::Position;
use super::terms::{Hello, Terms};
use crate::seed::Seed;
use crate::util::error::{Error, Result};
use crate::util::text::{join, printable};

/// How many deals go into a referee's fingerprint.
const SAMPLED_DEALS: u32 = 4;

/// A referee's game, as a record's header holds it. The header never says which program the referee was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RefereesGame")]
pub(super) struct Identity {
    /// The name that the referee gives its game.
    pub game: String,
    /// The game's options, which bots get in `hello`.
    pub rules: Object,
    /// The rest of what the referee said about its game.
    pub referee: Described,
}

/// A referee's terms, and a fingerprint that tells it from other referees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Referee")]
pub(super) struct Described {
    #[serde(flatten)]
    pub terms: Terms,
    /// A digest of the referee's answers to a few fixed deals.
    pub fingerprint: String,
}

/// The keys of a bot's `hello` that come from the referee.
#[derive(Serialize)]
pub struct ForBots<'a> {
    game: &'a str,
    rules: &'a Object,
}

/// The rules of a game that a user's program referees. Rules from a record can describe that record's games, but cannot
/// play them.
#[derive(Clone)]
pub struct Rules {
    pub(super) identity: Arc<Identity>,
    /// The game's name, made safe to print.
    pub(super) title: Arc<str>,
    /// A legal first move, if the referee lists its moves.
    pub(super) listed_move: Option<Object>,
    pub(super) link: Option<Arc<dyn RefereeLink>>,
}

impl Rules {
    /// Makes the rules from a referee's answer to `hello`, and from its answers to a few deals.
    pub(crate) fn connect(Hello { game, rules, terms }: Hello, link: &dyn RefereeLink) -> Result<Self> {
        let mut digest = Sha256::new();
        let mut listed_move = None;
        for question in (1..=SAMPLED_DEALS).map(dealer(&Seed::new("fingerprint"))) {
            let mut answer = link.answer(&question)?;
            // A picture is left out, so that a referee's drawings can be improved after a record was made.
            let keys = &answer.keys;
            for key in [&keys.state, &keys.view, &keys.seat, &keys.moves, &keys.scores, &keys.end] {
                // A tree is hashed, and not the text, since some languages write an object's keys in random order.
                let value: Option<serde_json::Value> = key.as_deref().and_then(parse);
                digest.update(format!("{}\n", value.unwrap_or_default()));
            }
            read_deal(&question, &mut answer, &terms)?;
            listed_move = listed_move.or_else(|| answer.listed_moves(&terms.move_keys)?.into_iter().next());
        }
        let fingerprint = join(digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")), "");
        let identity = Identity { game, rules, referee: Described { terms, fingerprint } };
        Ok(Self { listed_move, link: Some(link.another(false)), ..Self::without_referee(identity) })
    }

    fn without_referee(identity: Identity) -> Self {
        Self {
            title: printable(&identity.game).into(),
            identity: identity.into(),
            listed_move: None,
            link: None,
        }
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.identity.referee.terms
    }

    /// Returns the link to the referee. Fails for rules that were only read from a record.
    pub(crate) fn link(&self) -> Result<&dyn RefereeLink> {
        self.link.as_deref().ok_or_else(|| {
            Error::Invalid(format!(
                "the record's game, {}, has a referee of its own; name that program again with --referee",
                self.title
            ))
        })
    }

    pub(crate) fn files(&self) -> RefereeFiles {
        self.link.as_ref().map(|link| link.files().clone()).unwrap_or_default()
    }

    pub(crate) fn for_bots(&self) -> ForBots<'_> {
        ForBots { game: &self.identity.game, rules: &self.identity.rules }
    }

    /// Whether the two referees say the same in `hello`. If so, and the rules differ, the referees deal differently.
    pub(crate) fn has_same_hello(&self, other: &Self) -> bool {
        let [this, that] =
            [self, other].map(|rules| (&rules.identity.game, &rules.identity.rules, rules.terms()));
        this == that
    }
}

/// Returns a dealer of the lines that ask the referee for each round's deal.
pub(super) fn dealer(seed: &Seed) -> impl Fn(u32) -> Question + use<> {
    let streams = seed.streams("deal");
    move |round| {
        let mut stream = streams.nth(round.into());
        Question::deal([(); 4].map(|()| stream.word()))
    }
}

/// Reads the answer to a `deal`, which cannot be refused.
pub(super) fn read_deal(
    question: &Question,
    answer: &mut Answer,
    terms: &Terms,
) -> Result<(Position, Object)> {
    let position = match answer.keys.illegal {
        Some(_) => Err(mistake("calls a deal illegal", "answer every deal with a turn").into()),
        None => Position::read(&mut answer.keys, terms),
    };
    position.map_err(|mistake| answer.blame(question.as_str(), *mistake))
}

/// The default stands for any referee's game, where code needs a game but none has been chosen.
impl Default for Rules {
    fn default() -> Self {
        let terms = Terms { move_keys: Vec::new(), seats: 2, best: None, worst: None };
        let referee = Described { terms, fingerprint: String::new() };
        Self::without_referee(Identity { game: "a referee's game".into(), rules: Object::default(), referee })
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for Rules {}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(f)
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.identity.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let identity = Identity::deserialize(deserializer)?;
        identity.referee.terms.check().map_err(|mistake| de::Error::custom(mistake.message))?;
        Ok(Self::without_referee(identity))
    }
}

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        Identity::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Identity::json_schema(generator)
    }
}
