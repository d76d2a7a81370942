//! Tiny games whose rows are written at random, with no thought for a puzzle.

use std::fmt::Write;

use fastrand::Rng;

const EVENTS: [&str; 3] = ["e1", "e2", "e3"];

fn pick<'a>(rng: &mut Rng, words: &[&'a str]) -> &'a str {
    words[rng.usize(..words.len())]
}

pub fn game(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let (mut rows, mut places) = (Vec::new(), [String::new(), String::new()]);
    let things = rng.usize(3..=5);
    for object in 0..things {
        let states = rng.usize(2..=3);
        let nature = pick(rng, &["", "", "take", "take", "take", "push", "solid take"]);
        for state in 0..states {
            let is_last = state + 1 == states;
            let next = (is_last || rng.bool()).then(|| format!("s{}", rng.usize(..states)));
            let flags = [
                if rng.u8(..6) > 0 { nature } else { "" },
                pick(rng, &["", "", "", "", "", "roomwide"]),
            ];
            rows.push([
                format!("o{object},s{state},{}", if rng.u8(..10) > 0 { "ball" } else { "" }),
                pick(rng, &["", "", "e1", "e2", "e3"]).into(),
                pick(rng, &["use", "use", "touch", "touch", "presence", "e1", "e2", "e3"]).into(),
                next.unwrap_or_default(),
                flags.join(" "),
            ]);
        }
        let (x, y) = (rng.i32(0..128), rng.i32(4..44));
        write!(places[object % 2], "{{ name = 'o{object}', at = [{x}, {y}] }},").unwrap();
    }
    let heard = EVENTS.into_iter().filter(|it| rows.iter().any(|row| row[1] == *it));
    let heard = Vec::from_iter(heard.chain(["touch"]));
    for row in
        rows.iter_mut().filter(|row| EVENTS.contains(&&*row[2]) && !heard.contains(&&*row[2]))
    {
        row[2] = "use".into();
    }
    let [first, second, opener] = [(); 3].map(|()| pick(rng, &heard));
    format!(
        "== game.toml\nformat = 1\ntitle = 'Seed {seed}'\nplayer = {{ sprite = 'wizard', room = 'a', at = [40, 30] }}
== objects.csv\nobject,state,graphic,event,trigger,next,flags\n{}
cup,s0,ball,,{first}\n,s1,ball,,{second}\n,s2,ball,,,,win\ngate,shut,gate,,{opener},,solid\n,open
== rooms.toml\n[a]\nsections = 4\nobjects = [{}]\ndoors = [{{ wall = 'back', to = 'b', object = 'gate' }}]
[b]\nsections = 4\nobjects = [{}{{ name = 'cup', at = [127, 26] }}]\n",
        Vec::from_iter(rows.iter().map(|row| row.join(","))).join("\n"),
        places[0],
        places[1]
    )
}
