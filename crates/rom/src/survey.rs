//! Runs the ROM's own generator in the interpreter, to learn what a seed makes.

use std::mem::take;

use romancer_base::{Diagnostic, Sources, Stock};
use romancer_game::{Game, LaidChamber, Layout, List, Position, RegionId, RoomId, SECTION_WIDTH};
use romancer_ogham::{Interpreter, Layer, Options, Pause, Program};
use romancer_stage::ROOM_LEFT;
use romancer_stage::furniture::Catalogue;

use crate::module::Module;
use crate::{furniture, map, regions};

/// The generator pauses to count a frame far more often than this.
const MOST_STATEMENTS: usize = 1_000_000;

pub struct Surveyor(Program);

impl Surveyor {
    pub fn new(
        (game, catalogue): (&Game, &Catalogue),
        stock: &Stock,
        sources: &mut Sources,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut module = Module::default();
        module.constants([("ROOM_LEFT", ROOM_LEFT), ("SECTION_WIDTH", SECTION_WIDTH)]);
        map::write(game, &mut module);
        regions::write(game, &mut module);
        furniture::write(game, catalogue, &mut module);
        let files = [
            sources.add("(generated) recipes.og", module.text),
            stock.open("lib/regions/layout.og", sources),
            stock.open("lib/regions/furniture.og", sources),
            stock.open("lib/regions/survey.og", sources),
        ];
        let options = Options { actors: 1, minds: &[], landmarks: &[] };
        romancer_ogham::compile(sources, &files.map(|file| (file, Layer::Engine)), &options)
            .map(Self)
    }

    /// `seed` counts from 0. The chambers are furnished only if there is a catalogue.
    pub fn survey(&self, seed: usize, catalogue: Option<&Catalogue>) -> List<RegionId, Layout> {
        let (program, mut interpreter) = (&self.0, Interpreter::new(&self.0));
        let variable = |name: &str| {
            let found = program.vars.iter().position(|var| var.name == name);
            found.expect("the generator has this variable")
        };
        let [count, squares, walls, shells] =
            ["chambers", "chamber_square", "chamber_walls", "chamber_shell"].map(variable);
        let [settle, put] = ["settle", "put_furniture"]
            .map(|name| &program.functions[program.function(name).expect("it is declared")]);
        let mut furniture = Vec::<Vec<_>>::new();
        let (mut layouts, mut places, mut frames) = (List::new(), Vec::new(), 0);
        loop {
            let pause =
                interpreter.run(MOST_STATEMENTS).expect("the generator keeps to its arrays");
            let value = |var, index: usize| interpreter.values(var)[index];
            match pause {
                Pause::Extern("next_world") if layouts.is_empty() => {
                    interpreter.result = seed as u16
                }
                Pause::Extern("allow_frame") => frames += usize::from(furniture.is_empty()),
                Pause::Extern("wants_furniture") => interpreter.result = catalogue.is_some().into(),
                Pause::Extern("note_chamber") => furniture.push(Vec::new()),
                Pause::Extern("put_furniture") => {
                    let [kind, block] = [0, 1].map(|at| usize::from(value(put.parameters[at], 0)));
                    let feature = catalogue.map(|it| it.kinds[kind].feature_at(block));
                    furniture.last_mut().expect("a chamber has been noted").extend(feature);
                }
                Pause::Extern("settle") => {
                    let [chamber, x, y] = [1, 2, 3].map(|at| value(settle.parameters[at], 0));
                    let at = Position { x: i32::from(x) - ROOM_LEFT, y: y.into(), height: 0 };
                    places.push((chamber.into(), at));
                }
                Pause::Extern("note_region") => {
                    let chambers = (0..value(count, 0).into()).map(|chamber| LaidChamber {
                        square: value(squares, chamber) as u8,
                        walls: value(walls, chamber) as u8 & 15,
                        zone: usize::from(value(walls, chamber) >> 4),
                        shell: RoomId(value(shells, chamber).into()),
                    });
                    layouts.push(Layout {
                        chambers: chambers.collect(),
                        places: take(&mut places),
                        furniture: take(&mut furniture),
                        frames: take(&mut frames),
                    });
                }
                _ => return layouts,
            }
        }
    }
}
