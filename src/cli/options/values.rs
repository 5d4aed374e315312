//! Reads the values of options. An error says what to write instead.

use crate::util::cores;

const MAX_JOBS: usize = 1024;
const MAX_MILLISECONDS: u128 = 365 * 24 * 3600 * 1000;

/// In milliseconds.
pub fn time(text: &str) -> Result<u64, String> {
    let Ok(time) = humantime::parse_duration(text.trim()) else {
        return Err("write a time with its unit, such as 500ms or 2s, or 0 for no limit".into());
    };
    match time.as_nanos().div_ceil(1_000_000) {
        milliseconds @ ..=MAX_MILLISECONDS => Ok(milliseconds as u64),
        _ => Err("that is over a year; write 0 for no limit".into()),
    }
}

/// In bytes.
pub fn size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim_start() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    match number.parse::<u64>().ok().zip(shift).and_then(|(number, shift)| number.checked_mul(1 << shift)) {
        Some(bytes) if bytes == 0 || (1 << 20..1 << 50).contains(&bytes) => Ok(bytes),
        _ => Err("write a whole size of 1M or more, such as 256M or 2G, or 0 for no limit".into()),
    }
}

pub fn jobs(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(jobs @ 1..=MAX_JOBS) => Ok(jobs),
        _ if text == "auto" => Ok(cores()),
        _ => Err(format!("write a number from 1 to {MAX_JOBS}, or auto for one job on each core")),
    }
}

pub fn mean(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| "write a mean score, such as 4.8 or 0.5".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_need_a_unit() {
        assert_eq!(["0", "500ms", "1.5s", "2m", "1us"].map(time), [0, 500, 1500, 120_000, 1].map(Ok));
        assert_eq!(["0", "256M", "1gb", "2048 KiB"].map(size), [0, 256 << 20, 1 << 30, 2 << 20].map(Ok));
        assert!(["5", "-1s", "", "999years"].map(time).iter().all(Result::is_err));
        assert!(["256", "M", "-1M", "99999999999999G", "1é"].map(size).iter().all(Result::is_err));
    }
}
