//! Why an edit was not made.

use romancer_game::is_name;

/// A sentence for the author.
pub type Refusal = String;

pub fn changed_outside(file: &str) -> Refusal {
    format!("{file} has been changed elsewhere, so it was left as it is.")
}

pub fn check_name(name: &str) -> Result<(), Refusal> {
    let refusal = || format!("`{name}` is not a name: use a letter, then letters, digits and _.");
    is_name(name).then_some(()).ok_or_else(refusal)
}
