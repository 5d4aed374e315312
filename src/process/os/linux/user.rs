//! The user database that a sandboxed bot sees, which lists only the user who runs the keeper.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use rustix::process::{getgid, getuid};

/// Returns the name of the user who runs the keeper.
pub fn user_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let own_id = getuid().as_raw().to_string();
        let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
        let listed = users
            .lines()
            .find(|line| line.split(':').nth(2) == Some(&own_id))
            .and_then(|line| line.split(':').next());
        // Users from a directory service, as is common on a campus, are not in /etc/passwd.
        listed.map(String::from).or_else(|| env::var("USER").ok()).unwrap_or("bot".into())
    });
    &NAME
}

/// Returns the text that a bot reads in place of `/etc/passwd`. The real file may list all students of a class.
pub fn passwd(home: &Path) -> String {
    format!("{}:x:{}:{}::{}:/bin/sh\n", user_name(), getuid().as_raw(), getgid().as_raw(), home.display())
}

/// Returns the text that a bot reads in place of `/etc/group`.
pub fn group() -> String {
    format!("{}:x:{}:\n", user_name(), getgid().as_raw())
}
