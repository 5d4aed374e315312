//! Archives that lead outside their folder, are past the limits, or are damaged.

use tar::EntryType;

use super::bots::{RIGHT, shell};
use super::class::Class;
use super::pack::Member::{File, HardLink, Link};
use super::pack::{gzip, tar, tar_header, zip};

/// Adds a working bot and runs the class. Asserts that the run has faults, and that the working bot still plays.
#[track_caller]
fn run_with_a_sound_bot(class: &Class) {
    class.add("sound.sh", shell("", RIGHT));
    class.run(&class.everyone(), "").exits(1);
    assert_eq!(class.outcomes()["sound"], "rrrr");
}

#[test]
fn a_path_that_leads_outside_is_refused() {
    let class = Class::new();
    let bot = shell("", RIGHT);
    let absolute = class.desk.path("escaped").display().to_string();
    let paths = ["../../../escaped", r"..\..\..\escaped", "a/../../../../escaped", &absolute];
    for (number, path) in paths.iter().enumerate() {
        let members = [File("bot.sh", &bot), File(path, &"")];
        class.add(&format!("zip{number}.zip"), zip(&members));
        class.add(&format!("tar{number}.tar"), tar(&members));
    }
    run_with_a_sound_bot(&class);
    for number in 0..paths.len() {
        class.did_not_start(&format!("zip{number}"), "leads outside");
        class.did_not_start(&format!("tar{number}"), "leads outside");
    }
    assert!(!class.desk.path("escaped").exists());
}

#[test]
fn a_link_that_leads_outside_is_left_out() {
    let class = Class::new();
    class.desk.write("outside/mine", "oooo");
    let outside = class.desk.path("outside").display().to_string();
    let mine = format!("{outside}/mine");
    let bot = shell("", "$(cat door/mine || echo rrrr)");
    let through = [File("bot.sh", &bot), Link("door", &outside), File("door/escaped", &"")];
    class.add("through.zip", zip(&through));
    class.add("through.tar", tar(&through));
    class.add("climb.tar", tar(&[File("bot.sh", &bot), Link("door", "../../../outside")]));
    class.add("chain.tar", tar(&[File("bot.sh", &bot), Link("door", "a/../../../outside"), Link("a", ".")]));
    class.add("over.tar", tar(&[File("bot.sh", &bot), Link("file", &mine), File("file", &"changed")]));
    class.run(&class.everyone(), "").exits(0);

    class.add("hard.tar", tar(&[File("bot.sh", &bot), HardLink("file", &mine), File("file", &"changed")]));
    class.link("beside/door", &outside);
    class.add("beside/bot.zip", zip(&[File("bot.sh", &bot), File("door/escaped", &"")]));
    class.run("hw/hard.tar hw/beside", "").exits(1);
    class.did_not_start("hard", "leads outside");
    assert_eq!(class.outcomes()["beside"], "rrrr");

    assert_eq!(class.desk.path("outside").read_dir().unwrap().count(), 1);
    assert_eq!(class.desk.read("outside/mine"), "oooo");
}

#[test]
fn an_archive_past_the_limits_is_refused() {
    let class = Class::new();
    let bot = shell("", RIGHT);
    let size = (256 << 20) + 1;
    class.add("huge.tgz", gzip(tar_header("zeros", EntryType::Regular, "", size).as_bytes()));

    let mut bomb = zip(&[File("zeros", &vec![0; size as usize])]);
    class.add("bomb.zip", &bomb);
    // Make both of the zip's headers claim a size of one byte.
    let claim = (size as u32).to_le_bytes();
    for place in Vec::from_iter(memchr::memmem::find_iter(&bomb, &claim)) {
        bomb[place..place + 4].copy_from_slice(&1_u32.to_le_bytes());
    }
    class.add("liar.zip", bomb);

    let names: Vec<String> = (0..20_001).map(|number| format!("__MACOSX/{number}")).collect();
    let members: Vec<_> = names.iter().map(|name| Link(name, "a")).collect();
    class.add("many.zip", zip(&members));
    class.add("crowd.tar", tar(&members));
    class.add("deep.zip", zip(&[File(&format!("{}bot.sh", "a/".repeat(64)), &bot)]));

    let mut nested = zip(&[File("bot.sh", &bot)]);
    for level in 2..=4 {
        nested = zip(&[File("inner.zip", &nested)]);
        class.add(&format!("nested{level}.zip"), &nested);
    }
    run_with_a_sound_bot(&class);
    for bot in ["huge", "bomb", "many", "crowd"] {
        class.did_not_start(bot, "256M in 20000 files");
    }
    class.did_not_start("liar", "its archive is");
    class.did_not_start("deep", "more than 64 parts");
    class.did_not_start("nested4", "nested too deeply");
    assert_eq!(class.outcomes()["nested3"], "rrrr");
}

/// Returns a zip of one bot, with a 16-bit field set to `value` in both the local and the central header. The field is
/// `offset` bytes after the flags: 0 is the flags themselves, and 2 is the compression method.
fn zip_with_field(offset: usize, value: u16) -> Vec<u8> {
    let mut bytes = zip(&[File("bot.sh", &shell("", RIGHT))]);
    let directory = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    for flags in [6, directory + 8] {
        bytes[flags + offset..][..2].copy_from_slice(&value.to_le_bytes());
    }
    bytes
}

#[test]
fn an_archive_that_only_another_tool_unpacks_is_not_called_damaged() {
    let class = Class::new();
    let method = |number| zip_with_field(2, number);
    let archives = [
        (method(9), "packed with Deflate64,"),
        (method(12), "packed with bzip2,"),
        (method(14), "packed with LZMA,"),
        (method(93), "packed with zstd,"),
        (method(95), "packed with xz,"),
        (method(6), "packed with a method other than Deflate,"),
        (b"7z\xbc\xaf\x27\x1c".to_vec(), "packed with 7z,"),
        (zip_with_field(0, 1), "has a password"),
    ];
    for (number, (bytes, _)) in archives.iter().enumerate() {
        class.add(&format!("a{number}.zip"), bytes);
    }
    run_with_a_sound_bot(&class);
    for (number, (_, cause)) in archives.iter().enumerate() {
        let log = class.did_not_start(&format!("a{number}"), cause);
        assert!(log.contains("pack the bot's folder again") && !log.contains("damaged"), "{log}");
        let ran = class.desk.keeper(&format!("grade hw/a{number}.zip --out out --no-sandbox"));
        ran.refuses(cause).says("unpack it yourself");
    }
}

#[test]
fn a_damaged_archive_does_not_start() {
    let class = Class::new();
    let bot = shell("", RIGHT);
    let members = [File("bot.sh", &bot)];
    let flipped = |mut bytes: Vec<u8>, place: usize| {
        bytes[place] ^= 0xff;
        bytes
    };
    let packed = gzip(&tar(&members));
    let archives = [
        ("empty.zip", Vec::new()),
        ("page.zip", b"<!DOCTYPE html>".to_vec()),
        ("cut.zip", zip(&members)[..100].to_vec()),
        ("flipped.zip", flipped(zip(&members), 100)),
        ("short.tar", tar(&members)[..600].to_vec()),
        ("half.tgz", packed[..100].to_vec()),
        ("checksum.tgz", flipped(packed.clone(), packed.len() - 6)),
        ("clash.zip", zip(&[File("a", &""), File("a/bot.sh", &bot)])),
    ];
    for (name, bytes) in &archives {
        class.add(name, bytes);
    }
    run_with_a_sound_bot(&class);
    for (name, _) in archives {
        class.did_not_start(name.split_once('.').unwrap().0, "its archive is damaged");
    }
}
