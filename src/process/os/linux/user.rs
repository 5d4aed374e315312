//! The one user that a sandboxed bot knows of.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use rustix::process::{getgid, getuid};

pub fn user_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let own_id = getuid().as_raw().to_string();
        let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
        let listed = users
            .lines()
            .find(|line| line.split(':').nth(2) == Some(&own_id))
            .and_then(|line| line.split(':').next());
        // On a campus, users are in a directory service.
        listed.map(String::from).or_else(|| env::var("USER").ok()).unwrap_or("bot".into())
    });
    &NAME
}

/// What the bot gets for `/etc/passwd`. The real one may list the class.
pub fn passwd(home: &Path) -> String {
    format!("{}:x:{}:{}::{}:/bin/sh\n", user_name(), getuid().as_raw(), getgid().as_raw(), home.display())
}

/// And for `/etc/group`.
pub fn group() -> String {
    format!("{}:x:{}:\n", user_name(), getgid().as_raw())
}
