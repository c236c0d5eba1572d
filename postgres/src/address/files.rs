//! The files in which libpq's users keep services and passwords.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{BadAddress, parameters::Parameters};

/// Where libpq looks for one of the user's files: at a path under the home folder, or by a name of its own on Windows.
pub fn users_file(under_home: &str, on_windows: &str) -> Option<PathBuf> {
    if cfg!(windows) {
        Some(Path::new(&env::var_os("APPDATA")?).join("postgresql").join(on_windows))
    } else {
        Some(env::home_dir()?.join(under_home))
    }
}

/// The parameters under `[name]` in the user's service file, or else in the system's.
pub fn service(name: &str) -> Result<Parameters, BadAddress> {
    let own = env::var_os("PGSERVICEFILE").map(PathBuf::from);
    let own = own.or_else(|| users_file(".pg_service.conf", ".pg_service.conf"));
    let system_folder = env::var_os("PGSYSCONFDIR").unwrap_or_else(|| "/etc/postgresql-common".into());
    let heading = format!("[{name}]");
    for path in own.into_iter().chain([Path::new(&system_folder).join("pg_service.conf")]) {
        let bytes = fs::read(path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        if lines.any(|line| line == heading) {
            return section(name, lines.take_while(|line| !line.starts_with('[')));
        }
    }
    Err(BadAddress::NoService(name.to_owned()))
}

fn section<'a>(service: &str, lines: impl Iterator<Item = &'a str>) -> Result<Parameters, BadAddress> {
    let mut parameters = Parameters::default();
    for line in lines {
        let (name, value) = line.split_once('=').ok_or_else(|| BadAddress::BadService(service.to_owned()))?;
        parameters.set(name, value)?;
    }
    Ok(parameters)
}

/// The password on the first line that matches a host, port, database and user.
pub fn password(file: &Path, wanted: [&str; 4]) -> Option<String> {
    if others_may_read(file) {
        return None;
    }
    let bytes = fs::read(file).ok()?;
    String::from_utf8_lossy(&bytes).lines().filter(|line| !line.starts_with('#')).find_map(|line| {
        let mut fields = fields(line).into_iter();
        let matches = wanted.iter().all(|wanted| fields.next().is_some_and(|field| field == "*" || field == *wanted));
        if matches { fields.next() } else { None }
    })
}

/// Colons separate the fields, except after a backslash.
fn fields(line: &str) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut chars = line.chars();
    while let Some(next) = chars.next() {
        match next {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(chars.next().unwrap_or('\\')),
            other => field.push(other),
        }
    }
    fields.push(field);
    fields
}

#[cfg(unix)]
fn others_may_read(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(file).is_ok_and(|metadata| metadata.permissions().mode() & 0o077 != 0)
}

#[cfg(not(unix))]
fn others_may_read(_: &Path) -> bool {
    false
}
