//! Names that Windows refuses. A folder that holds one cannot be cloned or unzipped there.

use romancer_base::Diagnostic;

const FORBIDDEN: &str = "<>:\"\\|?*";
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
/// These are devices with any one digit after them.
const PORTS: [&str; 2] = ["com", "lpt"];

/// A warning, if Windows would refuse any part of a path that has `/` between its folders.
pub fn check(path: &str) -> Option<Diagnostic> {
    let reason = path.split('/').filter(|name| !matches!(*name, "." | "..")).find_map(fault)?;
    let shown =
        String::from_iter(path.chars().map(|c| if c.is_control() { '\u{FFFD}' } else { c }));
    let warning = Diagnostic::warning(format!("Windows would refuse `{shown}`, as {reason}"));
    Some(warning.help("choose another name, so that the game can be copied to any computer"))
}

fn fault(name: &str) -> Option<String> {
    let stem = name.split('.').next()?.trim_end_matches(' ').to_lowercase();
    let is_digit = |c: char| "123456789¹²³".contains(c);
    let is_port = stem.strip_suffix(is_digit).is_some_and(|port| PORTS.contains(&port));
    if DEVICES.contains(&&*stem) || is_port {
        Some(format!("`{stem}` is the name of a device there"))
    } else if let Some(sign) = name.chars().find(|&c| FORBIDDEN.contains(c)) {
        Some(format!("no name there can have `{sign}` in it"))
    } else if name.chars().any(|c| c < ' ') {
        Some("no name there can have a control character in it".into())
    } else {
        name.ends_with(['.', ' ']).then(|| "no name there can end with a dot or a space".into())
    }
}
