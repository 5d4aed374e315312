//! The HTML report in headless Chromium. Each test adds a script to the page, which operates the page and returns what
//! it sees.

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, needs};
use crate::reports::{ODD_NAMES, odd_class};

const HELPERS: &str = r#"
const $ = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
const arrival = (go) => new Promise((done) => { addEventListener("hashchange", done, { once: true }); go(); });
const choose = (menu, index) => { $(menu).selectedIndex = index; $(menu).dispatchEvent(new Event("change")); };
"#;

/// Opens the HTML report of the record `r` in a frame of this `width`, runs `script` there, and returns the script's
/// result. `options` holds options for `keeper report`, and may end in a fragment such as `#bot=2`. `flags` go to
/// Chromium.
fn visit(desk: &Desk, options: &str, width: u32, flags: &[&str], script: &str) -> Value {
    let (options, address) = options.split_once('#').unwrap_or((options, ""));
    let page = desk.keeper(&format!("report r --format html {options}")).exits(0).out;
    let probe = format!(
        "<script>{{ {HELPERS} onload = () => setTimeout(async () => parent.postMessage(JSON.stringify(await (async () => {{ {script} }})()), '*')); }}</script>"
    );
    desk.write("page.html", page.replace("</body>", &probe));
    // A frame can be as narrow as a phone, which Chromium's window cannot.
    let listen = "<script>onmessage = (event) => document.title = encodeURIComponent(event.data)</script>";
    desk.write(
        "frame.html",
        format!("{listen}<iframe src='page.html#{address}' width={width} height=800></iframe>"),
    );

    let mut chromium = desk.program("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args([
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--user-data-dir=profile",
    ]);
    // Chromium's own sandbox refuses to run as root, as tests in containers do.
    chromium.args((desk.sh("id -u").out.trim() == "0").then_some("--no-sandbox"));
    chromium.args(flags).args(["--virtual-time-budget=10000", "--dump-dom"]).arg(desk.path("frame.html"));
    let dom = Ran::of(chromium, "").exits(0).prints("<title>").out;
    let mut escapes = dom.split_once("<title>").unwrap().1.split_once("</title>").unwrap().0.split('%');
    let mut bytes = Vec::from(escapes.next().unwrap());
    for escape in escapes {
        bytes.push(u8::from_str_radix(&escape[..2], 16).unwrap());
        bytes.extend(escape[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
#[ignore = "slow: needs chromium"]
fn the_viewer_steps_through_mastermind_by_keyboard() {
    needs!("chromium");
    let desk = Desk::new();
    odd_class(&desk, "--games 3");
    let script = r##"
        const guesses = () => [...document.querySelectorAll(".guess:not(.ahead-of-time)")]
            .map((row) => [...row.querySelectorAll(".peg")].map((peg) => peg.textContent).join(""));
        choose("#game", 1);
        $("#start").click();
        ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"].forEach(press);
        const seen = { guesses: guesses(), color: $(".peg").style.background, names: texts("#bot option") };
        choose("#bot", 4);
        return { ...seen, status: $("#status").textContent, markup: texts("b").length };"##;
    let seen = visit(&desk, "", 1200, &[], script);
    let game = &desk.games("r")[1];
    assert_eq!(
        seen["guesses"],
        json!([game["secret"], game["history"][0]["guess"], game["history"][1]["guess"]])
    );
    assert_eq!(
        (&seen["names"].as_array().unwrap()[..4], &seen["markup"]),
        (&ODD_NAMES.map(Value::from)[..4], &json!(0))
    );
    assert!(
        seen["color"].as_str().unwrap().starts_with("rgb") && seen["status"].to_string().contains("no_start")
    );
}

#[test]
#[ignore = "slow: needs chromium"]
fn links_and_back_lead_to_the_game_that_the_address_names() {
    needs!("chromium");
    let desk = Desk::new();
    desk.record("r", "builtin:knuth builtin:first --seed 42 --games 9 --symbols bgr");
    let script = r##"
        const shown = () => [$("#bot").selectedOptions[0].text, $(".secret .pegs").textContent, $("#status").textContent.slice(0, 7)];
        const opened = shown();
        await arrival(() => $("figure a").click());
        const worst = shown();
        $("#game").focus();
        const isMenusKey = press("ArrowLeft");
        await arrival(() => history.back());
        const blue = [...document.querySelectorAll(".peg")].find((peg) => peg.textContent === "b").style.background;
        return { opened, worst, isMenusKey, back: shown(), blue, remark: $(".remark").textContent };"##;
    let seen = visit(&desk, "#bot=2&game=7&move=1", 1200, &[], script);
    let games = desk.games("r");
    let worst =
        desk.keeper("report r --format json").json()["bots"][0]["worst"]["id"].as_u64().unwrap() as usize;
    assert_eq!(seen["opened"], json!(["first", games[9 + 6]["secret"], "Move 1 "]));
    assert_eq!([&seen["worst"][0], &seen["worst"][1]], [&json!("knuth"), &games[worst - 1]["secret"]]);
    assert_eq!(
        [&seen["back"], &seen["isMenusKey"], &seen["blue"]],
        [&seen["opened"], &json!(false), &json!("rgb(24, 104, 201)")]
    );
    assert!(seen["remark"].as_str().unwrap().starts_with("81 possible: "), "{seen}");
}

#[test]
#[ignore = "slow: needs chromium"]
fn on_a_phone_names_stay_in_view_and_a_bot_and_its_opponent_can_be_found() {
    needs!("chromium");
    let desk = Desk::new();
    let bots: Vec<String> = (0..40).map(|number| format!("team{number}=builtin:random")).collect();
    desk.record("r", &format!("--game tictactoe --size 3 {} --games 2 --seed 1", bots.join(" ")));
    let script = r##"
        const frame = $("#meetings").parentElement;
        frame.scrollTo(900, 600);
        const corner = frame.getBoundingClientRect();
        const stay = [$("#meetings tbody th").getBoundingClientRect().left - corner.left, $("#meetings thead").getBoundingClientRect().top - corner.top];
        $("#find").value = "TEAM17";
        $("#find").dispatchEvent(new Event("input"));
        choose("#opponent", [...$("#opponent").options].findIndex((option) => option.text === "team5"));
        const links = [...document.querySelectorAll("#meetings a")].filter((link) => link.checkVisibility());
        await arrival(() => links[0].click());
        return [stay.map(Math.round), links.length, $("#bot").selectedOptions[0].text, texts("#game option").map((text) => text.split(" ").at(-1))];"##;
    assert_eq!(visit(&desk, "--public", 360, &[], script), json!([[0, 0], 1, "team17", ["team5", "team5"]]));
}

#[test]
#[ignore = "slow: needs chromium"]
fn each_mark_of_a_word_has_its_own_shape_and_is_told_in_text() {
    needs!("chromium");
    let desk = Desk::new();
    desk.record("r", "--game words builtin:first:speed --secret abide");
    let script = r##"$("#start").click(); press("ArrowRight");
        const shape = (mark) => {
            const style = getComputedStyle($(`.guess:not(.secret) .${mark}`));
            return [style.borderRadius, style.borderStyle].join();
        };
        const shapes = new Set(["exact", "misplaced", "absent"].map(shape));
        return [shapes.size, $(".feedback").textContent, $("#status").textContent];"##;
    let seen = visit(&desk, "", 360, &[], script);
    assert_eq!([&seen[0], &seen[1]], [&json!(3), &json!("00101")]);
    assert!(seen[2].as_str().unwrap().contains("p absent, e misplaced, e absent, d misplaced"), "{seen}");
}

#[test]
#[ignore = "slow: needs chromium"]
fn the_viewer_draws_the_board() {
    needs!("chromium");
    let desk = Desk::new();
    desk.record("r", "--game tictactoe builtin:random builtin:heuristic --seed 42 --games 2");
    let script = r##"$("#start").click(); press("ArrowRight"); $("#forward").click();
        const opening = [texts(".board td").map((mark) => mark || ".").join(""), texts(".dealt"), texts(".board th").join("")];
        $("#end").click();
        return [...opening, texts(".winning").length];"##;
    assert_eq!(visit(&desk, "", 1200, &[], script), json!(["......X.O.......", ["X", "O"], "01230123", 4]));
}

#[test]
#[ignore = "slow: needs chromium"]
fn the_page_fits_a_phone_and_follows_the_color_scheme() {
    needs!("chromium");
    let desk = Desk::new();
    let script = "const page = document.documentElement;
        return [page.scrollWidth <= page.clientWidth, getComputedStyle(document.body).backgroundColor];";
    odd_class(&desk, "--games 3 --pegs 6");
    assert_eq!(visit(&desk, "", 340, &[], script), json!([true, "rgb(245, 246, 248)"]));
    odd_class(&desk, "--game tictactoe --size 15 --games 2");
    let dark = ["--blink-settings=preferredColorScheme=0"];
    assert_eq!(visit(&desk, "", 340, &dark, script), json!([true, "rgb(17, 21, 28)"]));
}

#[test]
#[ignore = "slow: needs chromium"]
fn the_viewer_shows_a_referees_pictures_as_text_or_else_the_moves() {
    needs!("chromium");
    let desk = crate::referee::desk();
    let script = r##"
        $("#start").click();
        press("ArrowRight");
        return { pictures: texts("#position pre"), moves: texts("#position li"), markup: texts("b").length };"##;
    for (mode, picture) in [("duel", "tried [0]\nof ten\n"), ("hostile", "</script><b>\\u{1b}[2J|*x*\n")] {
        let referee = crate::referee::odd(mode);
        desk.record("r", &format!("builtin:first {referee} --seed 42 --games 2"));
        let seen = visit(&desk, &referee, 400, &[], script);
        assert_eq!(seen, json!({"pictures": [picture], "moves": [], "markup": 0}));
    }
    assert_eq!(
        visit(&desk, "", 400, &[], script),
        json!({"pictures": [], "moves": ["digit 0"], "markup": 0})
    );
}
