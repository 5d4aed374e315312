//! Breaks the lines that are too long for a terminal between their words.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// What a Unix shell needs at the end of a line to go on reading the command.
const CONTINUATION: &str = " \\";

/// Returns the text with each line that is wider than `width` broken. A word that is itself too wide, such as a long
/// path, stays whole so that it can be copied.
pub fn wrap(text: &str, width: usize) -> String {
    let fitted =
        |line: &str| if display_width(line) <= width { line.to_owned() } else { wrap_line(line, width) };
    Vec::from_iter(text.split('\n').map(fitted)).join("\n")
}

fn wrap_line(line: &str, width: usize) -> String {
    let text = line.trim_start_matches(' ');
    let margin = &line[..line.len() - text.len()];
    let hanging = &format!("{margin}  ");
    let options = |first_margin, later_margin, width| {
        let options = Options::new(width).initial_indent(first_margin).subsequent_indent(later_margin);
        options.break_words(false).word_splitter(WordSplitter::NoHyphenation)
    };
    // A command to paste must still work, so it gets lines of its own.
    if let Some(colon) = text.find(": keeper ") {
        let (lead, command) = (&text[..=colon], &text[colon + 2..]);
        return wrap(&format!("{margin}{lead}\n{hanging}{command}"), width);
    }
    if !text.starts_with("keeper ") {
        let options = options(margin, if margin.is_empty() { "" } else { hanging }, width);
        return textwrap::fill(text, options.word_separator(WordSeparator::Custom(words_of_prose)));
    }
    // PowerShell and cmd have no way to continue a line in common.
    if cfg!(windows) {
        return line.into();
    }
    let options = options(margin, hanging, width.saturating_sub(CONTINUATION.len()));
    textwrap::wrap(text, options.word_separator(WordSeparator::Custom(words_of_command)))
        .join(&format!("{CONTINUATION}\n"))
}

/// Splits after spaces, and after a comma that parts two items of compact JSON.
fn words_of_prose(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    split_where(text, |before, next| {
        before == ' ' && next != ' ' || before == ',' && matches!(next, '"' | '{')
    })
}

/// Splits after the spaces that are outside single quotes.
fn words_of_command(text: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    split_where(text, move |before, _| {
        is_quoted ^= before == '\'' && !is_escaped;
        is_escaped = before == '\\' && !is_quoted;
        before == ' ' && !is_quoted
    })
}

/// Splits the text between each two characters for which `is_break` is true.
fn split_where(
    text: &str,
    mut is_break: impl FnMut(char, char) -> bool,
) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let breaks = pairs.filter(|&(before, (_, next))| is_break(before, next)).map(|(_, (at, _))| at);
    let bounds = Vec::from_iter([0].into_iter().chain(breaks).chain([text.len()]));
    Box::new((1..bounds.len()).map(move |end| Word::from(&text[bounds[end - 1]..bounds[end]])))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn lines_break_between_words_and_keep_their_margin() {
        assert_eq!(wrap("try --ask-once now\nshort \n", 12), "try\n--ask-once\nnow\nshort \n");
        assert_eq!(wrap(r#"  bot: {"id":1,"turn":2}"#, 16), "  bot: {\"id\":1,\n    \"turn\":2}");
        assert_eq!(wrap("\x1b[1merror:\x1b[0m abc", 10), "\x1b[1merror:\x1b[0m abc");
    }

    proptest! {
        #[test]
        #[cfg(unix)]
        fn a_wrapped_command_has_the_same_words(words in prop::collection::vec("[a-c '\\\\-]{0,9}", 1..12)) {
            let quoted = crate::util::text::join(words.iter().map(|word| crate::util::text::shell_word(word)), " ");
            let wrapped = wrap(&format!("replay: keeper {quoted}"), 20);
            prop_assert_eq!(&shell_words::split(&wrapped).unwrap()[2..], &words[..]);
        }
    }
}
