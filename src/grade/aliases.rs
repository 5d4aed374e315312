//! Aliases, such as `Amber Otter`, that stand for students on the public page. Aliases are drawn at random, so they
//! reveal nothing about a student.

use std::collections::HashSet;

use rand::seq::SliceRandom;

const QUALITIES: &str = "Agile Alpine Amber Arctic Azure Bold Brave Breezy Bright Calm Cheerful Clever Cobalt Copper Coral \
    Cosmic Crimson Curious Daring Dusky Eager Emerald Fearless Frosty Gentle Golden Hardy Indigo Ivory Jade Jolly Keen \
    Lively Lucky Lunar Merry Misty Nimble Noble Patient Polar Quiet Rapid Scarlet Silver Solar Steady Swift Tidal Witty";
const ANIMALS: &str = "Albatross Alpaca Antelope Badger Beaver Bison Caribou Cheetah Condor Coyote Crane Dolphin Eagle \
    Egret Falcon Finch Fox Gazelle Gecko Hare Hedgehog Heron Ibex Jaguar Kestrel Koala Lark Lemur Leopard Lynx Marmot \
    Marten Narwhal Ocelot Orca Osprey Otter Owl Panda Pelican Penguin Puffin Quokka Raven Salmon Seal Swan Tiger Wolf Wren";

/// Yields an endless supply of aliases that are not `taken`, in a random order.
pub fn unused(taken: HashSet<String>) -> impl Iterator<Item = String> {
    let mut names: Vec<String> = QUALITIES
        .split_whitespace()
        .flat_map(|quality| ANIMALS.split_whitespace().map(move |animal| format!("{quality} {animal}")))
        .collect();
    names.shuffle(&mut rand::rng());
    let numbered = std::iter::repeat_with(|| format!("Player {}", rand::random::<u64>()));
    names.into_iter().chain(numbered).filter(move |alias| !taken.contains(alias))
}
