//! Works out which object files a program needs, from what `nm` says that each defines and uses.

use std::collections::HashSet;

/// The global symbols of one object file.
#[derive(Default)]
pub struct Symbols {
    defined: HashSet<String>,
    /// Weak symbols, such as inline functions and templates, which many objects may define.
    weak: HashSet<String>,
    used: Vec<String>,
}

impl Symbols {
    /// Reads the output of `nm -gP`.
    pub fn parse(listing: &str) -> Self {
        let mut symbols = Self::default();
        for line in listing.lines() {
            let mut words = line.split_whitespace();
            let Some((name, kind)) = words.next().zip(words.next()) else { continue };
            match kind {
                "U" => symbols.used.push(name.into()),
                "w" | "v" => {}
                "W" | "V" | "u" => drop(symbols.weak.insert(name.into())),
                _ => drop(symbols.defined.insert(name.into())),
            }
        }
        symbols
    }

    fn provides(&self, name: &str) -> bool {
        self.defined.contains(name) || self.weak.contains(name)
    }
}

/// Returns the indices of the first object and of all the objects that it needs, directly or indirectly.
///
/// If several objects define a symbol, the object with the highest `rank` is taken. A tie is an error, which holds the
/// indices of the tied objects.
pub fn needed<M: Ord>(objects: &[Symbols], rank: impl Fn(usize) -> M) -> Result<Vec<usize>, Vec<usize>> {
    let mut taken = vec![0];
    let mut next = 0;
    while let Some(&user) = taken.get(next) {
        for name in &objects[user].used {
            if taken.iter().any(|&object| objects[object].provides(name)) {
                continue;
            }
            let providers: Vec<usize> =
                (0..objects.len()).filter(|&object| objects[object].provides(name)).collect();
            let best = providers.iter().map(|&object| rank(object)).max();
            let best_providers: Vec<usize> =
                providers.into_iter().filter(|&object| Some(rank(object)) == best).collect();
            if best_providers.iter().filter(|&&object| objects[object].defined.contains(name)).count() > 1 {
                return Err(best_providers);
            }
            taken.extend(best_providers.first());
        }
        next += 1;
    }
    Ok(taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_used_is_taken_and_a_tie_is_not_settled() {
        let listings = [
            "main T 0 1\npick U\nputs U",
            "unused T 0 1\nlost U",
            "pick T 0 1\ntable U",
            "table D 0 4",
            "pick T 0 1",
        ];
        let objects = listings.map(Symbols::parse);
        assert_eq!(needed(&objects, |object| object == 2), Ok(vec![0, 2, 3]));
        assert_eq!(needed(&objects, |_| 0), Err(vec![2, 4]));
    }
}
