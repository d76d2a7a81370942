//! The interpreter as a third machine, with just enough hardware to run the engine.

use romancer_game::ObjectId;
use romancer_hardware::Buttons;
use romancer_ogham::ir::{EFFECT, FunctionId, ME};
use romancer_ogham::{Interpreter, Pause};
use romancer_rom::Compiled;

use crate::title::presses_for_seed;
use crate::variables::{Layout, Values, Variable};

const MAX_STATEMENTS: usize = 5_000_000;

/// The engine's calls to assembly that its rules depend on. The rest only draw or make sounds.
const SERVICES: [(&str, Service); 8] = [
    ("read_controls", Service::ReadControls),
    ("ogham_reset", Service::Reset),
    ("is_spectrum", Service::IsSpectrum),
    ("next_frame", Service::NextFrame),
    ("text_symbol", Service::TextSymbol),
    ("choose_slot", Service::ChooseSlot),
    ("stored", Service::Stored),
    ("store", Service::Store),
];

#[derive(Clone, Copy)]
enum Service {
    ReadControls,
    Reset,
    IsSpectrum,
    NextFrame,
    TextSymbol,
    ChooseSlot,
    Stored,
    Store,
}

pub struct InterpretedEngine<'a> {
    compiled: &'a Compiled,
    interpreter: Interpreter<'a>,
    layout: Layout,
    resume_mind: FunctionId,
    slots: [Vec<u8>; 2],
    slot: usize,
    /// What is still to be pressed at the title, from the last. Then it is `start`.
    presses: Vec<Buttons>,
    /// Outside play, something is pressed on every other frame.
    is_pressing: bool,
    /// Whether the game has called any assembly of its own, which this cannot run.
    pub has_had_effect: bool,
}

impl<'a> InterpretedEngine<'a> {
    /// Runs to the first tick of a new game.
    pub fn start(compiled: &'a Compiled) -> Result<Self, String> {
        let engine = &compiled.engine;
        let find =
            |name| engine.function(name).ok_or(format!("the engine has no function `{name}`"));
        SERVICES.iter().try_for_each(|service| find(service.0).map(drop))?;
        let mut machine = Self {
            compiled,
            interpreter: Interpreter::new(engine),
            layout: Layout::of(engine)?,
            resume_mind: find("resume_mind")?,
            slots: [(); 2].map(|()| vec![0; 0x10000]),
            slot: 0,
            presses: presses_for_seed(compiled).into_iter().rev().collect(),
            is_pressing: true,
            has_had_effect: false,
        };
        machine.run_to_tick().map(|()| machine)
    }

    pub fn tick(&mut self, buttons: Buttons) -> Result<Values, String> {
        self.interpreter.result = buttons.0.into();
        self.run_to_tick()?;
        Ok(self.layout.kept.iter().map(|&var| self.interpreter.values(var).to_vec()).collect())
    }

    /// Plays the controls, and then gives the object whose mind never yields, if there is one.
    pub fn find_endless_mind(compiled: &'a Compiled, controls: &[Buttons]) -> Option<ObjectId> {
        let mut machine = Self::start(compiled).ok()?;
        controls.iter().find(|buttons| machine.tick(**buttons).is_err())?;
        let (interpreter, layout) = (&machine.interpreter, &machine.layout);
        let objects = interpreter.values(layout.kept[layout.place(Variable::ActorObject)?]);
        let object = ObjectId(objects[usize::from(interpreter.values(ME)[0])].into());
        let mut alike =
            compiled.game.objects.keys().filter(|&id| compiled.stored_object(id).id == object);
        alike.next().filter(|_| interpreter.is_inside(machine.resume_mind))
    }

    fn run_to_tick(&mut self) -> Result<(), String> {
        loop {
            let pause = self
                .interpreter
                .run(MAX_STATEMENTS)
                .map_err(|fault| format!("in the interpreter, {fault}"))?;
            let Pause::Extern(name) = pause else { return Ok(()) };
            let engine = &self.compiled.engine;
            let argument = |index: usize| {
                let function = engine.function(name).expect("it has just been called");
                usize::from(
                    self.interpreter.values(engine.functions[function].parameters[index])[0],
                )
            };
            match SERVICES.iter().find(|service| service.0 == name).map(|service| service.1) {
                Some(Service::ReadControls) => return Ok(()),
                Some(Service::Reset) => self.interpreter.reset(),
                Some(Service::IsSpectrum) => self.interpreter.result = 0,
                Some(Service::NextFrame) => {
                    self.is_pressing = !self.is_pressing;
                    let button =
                        self.is_pressing.then(|| self.presses.pop().unwrap_or(Buttons::START));
                    self.interpreter.result = button.unwrap_or(Buttons::NONE).0.into();
                }
                Some(Service::TextSymbol) => {
                    let symbol = self.compiled.packed_text().get(argument(0));
                    self.interpreter.result =
                        (*symbol.ok_or("the interpreter read beyond the texts")?).into();
                }
                Some(Service::ChooseSlot) => self.slot = argument(0),
                Some(Service::Stored) => {
                    self.interpreter.result = self.slots[self.slot][argument(0)].into()
                }
                Some(Service::Store) => self.slots[self.slot][argument(0)] = argument(1) as u8,
                None => self.has_had_effect |= name.starts_with(EFFECT),
            }
        }
    }
}
