//! The HTML report in headless Chromium. A script is added to the page that uses it and notes what it sees.

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, needs};
use crate::reports::{ODD_NAMES, odd_class};

const HELPERS: &str = r#"
const $ = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
const choose = (menu, index) => { $(menu).selectedIndex = index; $(menu).dispatchEvent(new Event("change")); };
"#;

/// Opens the report of the record `r` at a width, and returns the value of `script`.
fn visit(desk: &Desk, options: &str, width: u32, flags: &[&str], script: &str) -> Value {
    let page = desk.keeper(&format!("report r --format html {options}")).exits(0).out;
    let probe = format!(
        "<script>{{ {HELPERS} parent.postMessage(JSON.stringify((() => {{ {script} }})()), '*'); }}</script>"
    );
    desk.write("page.html", page.replace("</body>", &probe));
    // A frame can be as narrow as a phone, which Chromium's window cannot.
    let listen = "<script>onmessage = (event) => document.title = encodeURIComponent(event.data)</script>";
    desk.write("frame.html", format!("{listen}<iframe src=page.html width={width} height=800></iframe>"));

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
    assert_eq!(visit(&desk, "--public", 1200, &[], script)["guesses"], json!(["????", "????", "????"]));
}

#[test]
fn the_viewer_draws_the_board() {
    needs!("chromium");
    let desk = Desk::new();
    desk.record("r", "--game tictactoe builtin:random builtin:heuristic --seed 42 --games 2");
    let script = r##"$("#start").click(); press("ArrowRight"); $("#forward").click();
        return [texts(".board td").map((mark) => mark || ".").join(""), texts("#meetings tbody td").length];"##;
    assert_eq!(visit(&desk, "", 1200, &[], script), json!(["......X.O.......", 4]));
}

#[test]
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
