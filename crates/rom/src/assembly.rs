//! What the two targets share in writing assembly and linking it.

use romancer_assembler::typed::Object;
use romancer_assembler::{Failure, Options, Program};
use romancer_base::{Sources, Stock};
use romancer_game::Game;
use romancer_hardware::{Cpu, Target};
use romancer_ogham::{FarCall, Thrift, ir};

use crate::constants::shared_constants;
use crate::topics::Purpose;
use crate::words::TEXT_PAGE;
use crate::{Compiled, effects, tables, thrift, vista};

pub use crate::listing::Listing;

/// What starting a game takes, beyond entering its first room.
const SET_UP_FRAMES: usize = 12;

/// What a ROM writes to its `beacon`, so that a test can follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beacon {
    /// The last tick's picture has been handed over, and the controls are about to be read.
    Tick = 1,
    /// A tick's work is done, and it is waiting for a frame.
    Wait,
    Wake,
    Stage,
    /// The title or the ending is waiting for `start`.
    Banner,
    /// A save or a load has begun, and this tick will take as long as that does.
    Storage,
    /// The Spectrum is waiting for its tape.
    Listen,
    /// Every object has stepped, and some `do` may be about to move things.
    Commands,
}

impl Beacon {
    pub const ALL: [Self; 8] = [
        Self::Tick,
        Self::Wait,
        Self::Wake,
        Self::Stage,
        Self::Banner,
        Self::Storage,
        Self::Listen,
        Self::Commands,
    ];
}

impl Listing {
    /// `stage_frames` is the fixed time that a change of room takes on the machine.
    pub fn new(compiled: &Compiled, stage_frames: usize) -> Self {
        let (game, mut listing) = (&compiled.game, Self::default());
        listing.constants([
            ("STAGE_FRAMES", stage_frames),
            ("NEW_GAME_FRAMES", stage_frames + SET_UP_FRAMES),
            ("TEXT_PAGE", TEXT_PAGE),
            ("FIRST_NOISE", compiled.music.first_noise()),
        ]);
        listing.constants(
            tables::switches(game).into_iter().map(|(name, is_on)| (name, u8::from(is_on))),
        );
        listing.constants(shared_constants(game));
        for beacon in Beacon::ALL {
            listing.constant(&format!("BEACON_{beacon:?}").to_uppercase(), beacon as u8);
        }
        listing
    }

    /// Writes each page of the packed texts as a section, and gives their labels.
    pub fn text_pages(&mut self, compiled: &Compiled, place: &'static str) -> Vec<String> {
        self.topics.begin(Purpose::Texts, "packed texts");
        let pages = compiled.words.symbols.chunks(TEXT_PAGE).enumerate();
        let labels = pages.map(|(number, page)| {
            let label = format!("art_text_{number}");
            self.section(place, &label);
            self.bytes(page);
            label
        });
        labels.collect()
    }

    /// Links this with the named files of the target's folder, the compiled rules, and any assembly
    /// of the game's own.
    pub fn link(
        &self,
        (compiled, target): (&Compiled, Target),
        names: &[&'static str],
        rules: &Rules,
        stock: &Stock,
        sources: &mut Sources,
    ) -> Result<Program, Failure> {
        let music = compiled.game.sounds.has_instruments.then_some("music");
        let names = names.iter().copied().chain(vista::files(&compiled.game)).chain(music);
        let paths = names.map(|name| format!("asm/{}/{name}.asm", target.name()));
        let mut ids = vec![sources.add("(generated) constants.asm", &*self.constants)];
        ids.extend(paths.map(|path| stock.open(&path, sources)));
        let familiar = ids.len();
        let rules_file = sources.add("(generated) rules.asm", rules.object.text());
        let entrances = sources.add("(generated) entrances.asm", &*rules.entrances);
        let data = sources.add("(generated) data.asm", &*self.data);
        ids.extend([
            rules_file,
            entrances,
            data,
            sources.add("(generated) effects.asm", effects::entrances(compiled, target)),
        ]);
        let guests = &compiled.own_assembly[target as usize];
        let objects = &[(rules_file, &rules.object)];
        let options = Options {
            guests,
            prefix: ir::GAME,
            measures: self.is_last_try,
            may_pack_tightly: self.is_last_try || self.is_squeezed,
            objects,
            data: Some(data),
            familiar,
        };
        let include =
            |_: &str, _: &str| Err("every .asm file in this folder is read, and no other".into());
        romancer_assembler::assemble_with(sources, &ids, &options, target.cpu(), &include).map_err(
            |mut failure| {
                failure.diagnostics.iter_mut().for_each(|it| effects::reword(it, compiled, target));
                failure
            },
        )
    }
}

/// The compiled rules.
pub struct Rules {
    object: Object,
    /// The ways from their bank into the assembly, if they have a bank.
    entrances: String,
}

/// What the rules are compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Whole,
    /// A bank of their own.
    Split,
    /// Less of the Z80's memory.
    Small,
    /// Less again, as what seldom runs is interpreted.
    Tokens,
    /// The least that keeps time, as much more is.
    Least,
    /// So are minds.
    Barest,
}

impl Build {
    pub const COUNT: usize = Self::Barest as usize + 1;

    pub fn is_small(self) -> bool {
        !matches!(self, Self::Whole | Self::Split)
    }

    /// If it is small.
    pub fn thrift(self, game: &Game) -> Thrift {
        match self {
            Self::Tokens => thrift::tokens(game),
            Self::Least => thrift::least(game),
            Self::Barest => thrift::barest(game),
            _ => thrift::small(),
        }
    }

    pub fn has_tokens(self) -> bool {
        self == Self::Tokens || self.is_least()
    }

    pub fn is_least(self) -> bool {
        matches!(self, Self::Least | Self::Barest)
    }
}

fn small(compiled: &Compiled, thrift: &Thrift) -> Object {
    // A misspelt name would only make the game larger, and say nothing.
    for name in thrift.idle.iter().map(|it| &it.0).chain(thrift.interpreted.iter().flatten()) {
        assert!(compiled.engine.function(name).is_some(), "the engine has no function `{name}`");
    }
    romancer_ogham::generate_small(&compiled.engine, thrift)
}

pub fn rules(compiled: &Compiled, cpu: Cpu, build: Build) -> Rules {
    let mut pinned = vec!["page_minds_in", "page_minds_out", "page_annex_in", "store", "stored"];
    if cpu == Cpu::Mos6502 {
        pinned.extend(["begin_picture", "put_sprite", "restack"]);
    }
    let (object, far_calls) = match build {
        Build::Whole => (romancer_ogham::generate(&compiled.engine, cpu), Vec::new()),
        Build::Split => romancer_ogham::generate_split(&compiled.engine, cpu, &pinned),
        _ => (small(compiled, &build.thrift(&compiled.game)), Vec::new()),
    };
    let entrance = |FarCall { entrance, routine }| format!(" far_entrance {entrance}, {routine}\n");
    Rules { object, entrances: far_calls.into_iter().map(entrance).collect() }
}
