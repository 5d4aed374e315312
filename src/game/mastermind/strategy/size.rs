//! Refuses rules that have too many codes for a job.

use crate::game::mastermind::Rules;
use crate::util::error::{Result, invalid};
use crate::util::text::thousands;

/// Fails if the rules have more than `limit` codes. `what` names the job in the message.
pub fn check_size(rules: &Rules, what: &str, limit: u64) -> Result<()> {
    if rules.code_count() > limit.into() {
        invalid!(
            "{what} handles at most {} codes, and these rules have {}; take fewer pegs or colors (builtin:stepwise plays any rules, given enough --max-turns)",
            thousands(limit),
            rules.code_count_in_words()
        );
    }
    Ok(())
}
