//! Compares people's names, which each system and each spreadsheet spells in its own way.

use unicode_normalization::UnicodeNormalization;

/// Returns a key for comparing names that ignores case, punctuation and word order: `O'Neil, Zoë` and `zoë oneil` get
/// the same key.
///
/// A name that has any ASCII letter is reduced to its ASCII letters and digits, because a spreadsheet in an old
/// encoding loses the accented ones.
pub fn name_key(name: &str) -> String {
    let is_latin = name.contains(|c: char| c.is_ascii_alphabetic());
    let counts = |c: &char| if is_latin { c.is_ascii_alphanumeric() } else { c.is_alphanumeric() };
    let letters = |word: &str| word.nfc().filter(counts).collect::<String>().to_lowercase();
    let mut words: Vec<String> =
        name.split(|c: char| c.is_whitespace() || "_,".contains(c)).map(letters).collect();
    words.retain(|word| !word.is_empty());
    words.sort();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter_and_letters_do() {
        for name in ["zoë  oneil", "Zoe\u{308}_ONeil", "Zo\u{fffd} O'Neil"] {
            assert_eq!(name_key(name), name_key("O'Neil, Zoë"));
        }
        assert_ne!(name_key("王 芳"), name_key("李 芳"));
        assert_ne!(name_key("Team 1"), name_key("Team 2"));
    }
}
