//! Reads a Java source file, and works out the path at which javac expects it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::submission::listing::{is_side_file, relative, stem_of};
use crate::submission::source;
use crate::util::error::{IoContext, Result};

/// One Java source file (a compilation unit).
pub struct Unit {
    pub file: PathBuf,
    pub text: String,
    /// The path that javac expects, made of the package and the public class: `hw/Bot.java` for `hw.Bot`.
    pub expected_path: PathBuf,
    pub has_main: bool,
    pub is_test: bool,
}

impl Unit {
    pub fn read(file: &Path, root: &Path) -> Result<Self> {
        let text = source::decode(&fs::read(file).at("read", file)?);
        let tokens = source::tokens(&text);
        let name = format!("{}.java", class_name(&tokens, &stem_of(file)));
        let expected_path = package_of(&tokens).join(name);
        let is_test = is_side_file(relative(file, root)) || tokens.contains(&"junit");
        Ok(Self { file: file.into(), has_main: source::mentions_main(&text), is_test, expected_path, text })
    }

    /// Returns the package as a path: `hw/bot` for `package hw.bot;`.
    pub fn package(&self) -> &Path {
        self.expected_path.parent().unwrap_or(Path::new(""))
    }
}

fn package_of(tokens: &[&str]) -> PathBuf {
    let after_keyword = tokens.iter().skip_while(|token| **token != "package").skip(1);
    after_keyword.take_while(|token| **token != ";").filter(|token| is_name(token)).collect()
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

/// Returns the name that javac requires for the file, since a download may have renamed it. That is the public class's
/// name, or else the file's `stem` if it is a valid name, or else the first class's name.
fn class_name<'a>(tokens: &[&'a str], stem: &'a str) -> &'a str {
    let mut depth = 0;
    let mut is_public = false;
    let mut first_class = None;
    for pair in tokens.windows(2) {
        match pair[0] {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if depth == 0 && is_name(pair[1]) => {
                if is_public {
                    return pair[1];
                }
                first_class = first_class.or(Some(pair[1]));
            }
            _ => {}
        }
    }
    if is_name(stem) { stem } else { first_class.unwrap_or("Bot") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_for_its_public_class() {
        let name = |text, stem| class_name(&source::tokens(text), stem);
        assert_eq!(
            name(
                "class A { public class B {} } /* public class C */ @X(Y.class) public final class D {}",
                "x"
            ),
            "D"
        );
        assert_eq!(name("class A {}", "Helpers"), "Helpers");
        assert_eq!(name("class A {}", "A-1"), "A");
    }
}
