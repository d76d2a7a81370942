//! Ogham's fields that share their bytes.

use crate::ogham::{compiled, interpret};

#[test]
fn fields_in_another_share_its_bytes_or_else_those_of_the_first_that_is_used() {
    let program = compiled(
        "field host: u8\nfield lodger: u8 in host\nfield idle: u8 in host
field unused: u16\nfield first: u16 in unused\nfield second: i16 in unused
fn main() {
    actor(0).host = 1; actor(1).lodger = actor(0).host + 1
    actor(2).first = 300; actor(3).second = -1
}",
    );
    let memory = interpret(&program);
    let fields = memory.iter().filter(|it| it.0.starts_with("actor_"));
    let fields = Vec::from_iter(fields.map(|(name, values)| (&**name, &values[..])));
    assert_eq!(fields, [("actor_first", &[0, 0, 300, 65535][..]), ("actor_host", &[1, 2, 0, 0])]);
}
