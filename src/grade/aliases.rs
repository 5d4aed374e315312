//! The names that stand for students on the public page. They are drawn at random, so they say nothing of anyone.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

const QUALITIES: &str = "Agile Alpine Amber Arctic Azure Bold Brave Breezy Bright Calm Cheerful Clever Cobalt Copper Coral \
    Cosmic Crimson Curious Daring Dusky Eager Emerald Fearless Frosty Gentle Golden Hardy Indigo Ivory Jade Jolly Keen \
    Lively Lucky Lunar Merry Misty Nimble Noble Patient Polar Quiet Rapid Scarlet Silver Solar Steady Swift Tidal Witty";
const ANIMALS: &str = "Albatross Alpaca Antelope Badger Beaver Bison Caribou Cheetah Condor Coyote Crane Dolphin Eagle \
    Egret Falcon Finch Fox Gazelle Gecko Hare Hedgehog Heron Ibex Jaguar Kestrel Koala Lark Lemur Leopard Lynx Marmot \
    Marten Narwhal Ocelot Orca Osprey Otter Owl Panda Pelican Penguin Puffin Quokka Raven Salmon Seal Swan Tiger Wolf Wren";

/// One that is not `taken`.
pub fn draw(taken: &HashSet<String>) -> String {
    let all = QUALITIES
        .split_whitespace()
        .flat_map(|quality| ANIMALS.split_whitespace().map(move |animal| format!("{quality} {animal}")));
    let free: Vec<String> = all.filter(|alias| !taken.contains(alias)).collect();
    free.choose(&mut rand::rng()).cloned().unwrap_or_else(|| format!("Player {}", taken.len() + 1))
}
