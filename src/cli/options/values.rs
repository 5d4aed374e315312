//! Parses the values of command-line options. Each error message says what to write instead.

use std::ops::Range;

use crate::util::cores;

const MAX_JOBS: usize = 1024;
const MAX_MILLISECONDS: u128 = 365 * 24 * 3600 * 1000;
/// The sizes that a limit may have, in bytes. A size under 1M most likely lacks its unit.
const SIZE_RANGE: Range<u64> = 1 << 20..1 << 50;

/// Parses a time such as `500ms` or `2s` into milliseconds, rounding up. Zero means no limit.
pub fn time(text: &str) -> Result<u64, String> {
    let Ok(time) = humantime::parse_duration(text.trim()) else {
        return Err("write a time with its unit, such as 500ms or 2s, or 0 for no limit".into());
    };
    match time.as_nanos().div_ceil(1_000_000) {
        milliseconds @ ..=MAX_MILLISECONDS => Ok(milliseconds as u64),
        _ => Err("that is over a year; write 0 for no limit".into()),
    }
}

/// Parses a size such as `256M` into bytes. Units are always binary, so `1gb` is 2^30 bytes. Zero means no limit.
pub fn size(text: &str) -> Result<u64, String> {
    // The parser rounds fractions such as `0.25` and `1e-3` down to 0, which would lift the limit.
    let is_whole = !text.contains(['.', '-']);
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        Ok(bytes) if is_whole && (bytes == 0 || SIZE_RANGE.contains(&bytes)) => Ok(bytes),
        _ => Err("write a whole size of 1M or more, such as 256M or 2G, or 0 for no limit".into()),
    }
}

/// Parses a number of parallel jobs. `auto` means one job for each core.
pub fn jobs(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(jobs @ 1..=MAX_JOBS) => Ok(jobs),
        _ if text == "auto" => Ok(cores()),
        _ => Err(format!("write a number from 1 to {MAX_JOBS}, or auto for one job on each core")),
    }
}

/// Parses a mean score, which must be finite and not negative.
pub fn mean(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| "write a mean score, such as 4.8 or 0.5".into())
}

/// Parses a difference in score, which must be finite and not negative.
pub fn margin(text: &str) -> Result<f64, String> {
    mean(text).map_err(|_| "write a difference in score, such as 0.05".into())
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
        assert!(["", "1.5G", "0.25", "1e-3"].map(size).iter().all(Result::is_err));
    }
}
