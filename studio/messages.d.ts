// Made from crates/studio/src/messages by `ROMANCER_BLESS=1 cargo test -p messages`.

/**
 * One kind of memory.
 */
export type Account = { memory: string, size: number, used: number, free: number, items: Array<Item>, };

export type Artwork = { name: string, file: string,
/**
 * Whether it can be drawn on.
 */
hasRows: boolean, drawing: Drawing, };

/**
 * A game in progress, which the page hands back if the studio is restarted.
 */
export type Bookmark = {
/**
 * That of the studio that made it.
 */
process: number, name: string, text: string, isPaused: boolean, };

/**
 * What is built into the program.
 */
export type Catalogue = { sprites: Array<Artwork>, flags: Array<string>,
/**
 * Those that the engine itself makes, besides the player's.
 */
events: Array<string>, nesPalette: Array<Colour>,
/**
 * Each colour that a room can have, as the Spectrum shows it.
 */
inks: Array<[string, Colour]>, roomLeft: number, floorLine: number, };

/**
 * One frame of a drawing.
 */
export type Cel = { name: string, mirrors: string | null,
/**
 * A digit for each pixel: clear, black, shade, ink or dark.
 */
pixels: string,
/**
 * If not, its clear and black pixels follow from the others.
 */
hasOwnMask: boolean, };

/**
 * An object's step from one state to another.
 */
export type Change = {
/**
 * Absent once it can no longer be rewound.
 */
tick: number | null, object: string, from: string, to: string, trigger: string | null, };

export type Chip = "beeper" | "ay" | "nes";

/**
 * Red, green and blue.
 */
export type Colour = [number, number, number];

/**
 * From the page to the studio.
 */
export type Command = { "do": "hold", buttons: number, } | { "do": "look", on: boolean, } | { "do": "pause", on: boolean, } | { "do": "film", on: boolean,
/**
 * By default, the one that leads.
 */
machine?: number, } | { "do": "step" } | { "do": "new" } | { "do": "title" } | { "do": "seek", tick: number, } | { "do": "back", ticks: number, } | { "do": "lead", machine: number, } | { "do": "jump", name: string, x?: number, y?: number, } | { "do": "prove", name: Script, } | { "do": "image", name: Image, } | { "do": "test", name: string, } | { "do": "talk", name: string, } | { "do": "resume" } & Bookmark | { "do": "survey", name: string, } | { "do": "listen", sound: number, chip: Chip, } | { "do": "unlock", secret: string, } | { "do": "edit", label: string, edits: Array<Edit>,
/**
 * The versions of the files that they were meant for.
 */
seen: { [key in string]: string }, } | { "do": "undo" } | { "do": "redo" } | { "do": "start", name: string, };

export type Diagnostic = { severity: Severity, message: string, help: Array<string>, related: Array<Label>,
/**
 * Its table, its row and its column there.
 */
cell: [string, number, number] | null,
/**
 * As the command prints it.
 */
rendered: string, file: string | null, line: number | null, column: number | null, end_line: number | null, end_column: number | null, label: string | null, };

export type Door = { at: Place, to: number | null, };

export type Drawing = { width: number, height: number, frames: Array<Cel>,
/**
 * The ticks for each frame, and how they play.
 */
animation: [number, Playback] | null,
/**
 * Its ink, its shade and its dark colour, in the NES's numbers.
 */
colours: [number, number, number] | null, };

/**
 * A table's rows are counted from 0 below its header, without the blank ones.
 */
export type Edit = { "edit": "set", file: string, path: Array<Key>, value: unknown, } | { "edit": "insert", file: string, path: Array<Key>, value: unknown, } | { "edit": "cell", table: string, row: number, column: string, text: string, } | { "edit": "addRow", table: string, row: number, cells: Array<[string, string]>, } | { "edit": "removeRow", table: string, row: number, } | { "edit": "raiseRow", table: string, row: number, to: number, } | { "edit": "talk", file: string, text: string | null, } | { "edit": "draw", name: string, drawing: Drawing, } | { "edit": "erase", name: string, } | { "edit": "import", file: string, bytes: Array<number>, size: [number, number] | null, } | { "edit": "rename", kind: Kind, from: string, to: string, };

export type Example = { name: string, about: string,
/**
 * A PNG file.
 */
cover: Array<number> | null, };

export type FarThing = { object: number, state: number, };

export type Footage = { frames: number, cycles: number, budget: number, isLate: boolean, };

export type Frame = { name: string,
/**
 * A digit for each pixel: clear, black, shade or ink.
 */
pixels: string, };

export type Game = { build: number, name: string, title: string, reach: number, roomLeft: number, floorLine: number, playerSprite: number, rooms: Array<string>, objects: Array<GameObject>, sprites: Array<Sprite>, sounds: Array<Sound>, machines: Array<Machine>, };

export type GameObject = { name: string,
/**
 * The file that its states are in.
 */
file: string, isScenery: boolean, states: Array<State>, path: Array<Stop>, };

/**
 * How near a room is to what the machines can show.
 */
export type Gauge = { room: string,
/**
 * Absent if the Spectrum is not being built for.
 */
walk: Walk | null,
/**
 * On the NES's fullest line, and the most that do not flicker.
 */
sprites: [number, number] | null, };

/**
 * A kind of image, by its file's ending.
 */
export type Image = "nes" | "tap" | "z80" | "rom";

export type Item = { kind: string, name: string, bytes: number, };

export type Key = number | string;

/**
 * What a name is the name of.
 */
export type Kind = "room" | "object" | { "state": string } | "sprite" | "event" | "node" | "counter";

/**
 * A stretch of one of the author's files.
 */
export type Label = { file: string | null, line: number | null, column: number | null, end_line: number | null, end_column: number | null, label: string | null, };

export type Machine = { target: "spectrum" | "nes", label: string, palette: Array<Colour>, windowTop: number, images: Array<Image>, memory: Array<Account>, };

/**
 * From the studio to the page.
 */
export type Message = { "type": "game" } & Game | { "type": "room" } & Room | { "type": "tick" } & Tick | { "type": "plot" } & Plot | { "type": "proof" } & Proof | { "type": "status" } & Status | { "type": "diagnostics", list: Array<Diagnostic>, more: number, } | { "type": "map", svg: string, } | { "type": "chart", svg: string, } | { "type": "notice", text: string, isBad: boolean, } | { "type": "file", name: string, } | { "type": "bookmark" } & Bookmark | { "type": "access", canEdit: boolean, } | { "type": "catalogue" } & Catalogue | { "type": "project" } & Project | { "type": "art", sprites: Array<Artwork>, } | { "type": "edited", refusal: string | null, } | { "type": "backdrop" } & Room | { "type": "gauge" } & Gauge | { "type": "samples" };

export type Mind = { mood: string, fear: number, morale: number, orders: Array<string>, goal: Place | null, foe: Place | null, sees: boolean, node: number | null, };

/**
 * Left, back, right and front.
 */
export type Patch = [number, number, number, number];

/**
 * x, y and height, in a room's own measure.
 */
export type Place = [number, number, number];

export type Playback = "loop" | "once" | "moving" | "walking";

export type Plot = {
/**
 * The latest first.
 */
recent: Array<Change>,
/**
 * Each object, with each state that it has stepped into.
 */
reached: Array<[string, string]>, };

export type Project = {
/**
 * Offered only while the folder has no game.
 */
examples: Array<Example>, versions: { [key in string]: string },
/**
 * The TOML files, with their keys in lower case. One with a fault in its syntax is absent.
 */
trees: Record<string, unknown>, tables: Array<Table>,
/**
 * Each file of Yarn, with its text.
 */
talk: Array<[string, string]>,
/**
 * The stock ones, and the game's own.
 */
minds: Array<string>, themes: Array<string>,
/**
 * What would be undone, and redone.
 */
history: [string | null, string | null], };

export type Proof = {
/**
 * Absent while it is being made.
 */
verdict: Verdict | null, complaint: string | null, assumptions: Array<string>, };

/**
 * How far an event is heard.
 */
export type Range = "local" | "roomwide" | "worldwide";

export type Room = { number: number, name: string, colour: Colour, width: number, height: number, pixels: string, doors: Array<Door>, nodes: Array<Patch>, hidingPlaces: Array<Patch>, };

export type Scene = { room: number, camera: number, wizard: Place, isInTunnel: boolean, energy: number | null, counters: Array<[string, number]>, flags: Array<[string, boolean]>, roomFear: number, searched: Array<boolean>, things: Array<Thing>,
/**
 * Those in other rooms whose events are worldwide.
 */
far: Array<FarThing>, };

/**
 * One of the prover's walkthroughs.
 */
export type Script = "win" | "dead_end";

export type Severity = "error" | "warning";

export type Sound = { name: string, isTune: boolean, seconds: number, };

export type Sprite = { name: string, width: number, height: number,
/**
 * Its ink, its shade and its dark colour on the NES.
 */
colours: [Colour, Colour, Colour] | null, frames: Array<Frame>, };

export type State = { name: string, line: number, sprite: number | null, text: string | null, movement: string | null, event: string | null, range: Range, triggers: Array<string>, };

export type Status = { isPaused: boolean, lead: number, fault: string | null, isBuilding: boolean, isFilming: boolean, isSteering: boolean, isOnAutopilot: boolean, canSaveTest: boolean, };

export type Stop = { room: number, at: Place, };

export type Table = { name: string,
/**
 * All that it can have.
 */
columns: Array<string>,
/**
 * Absent if the game has none, or it cannot be read.
 */
file: string | null,
/**
 * If the file is a workbook, which is never written.
 */
sheet: string | null,
/**
 * Why it cannot be read.
 */
fault: string | null,
/**
 * In lower case.
 */
header: Array<string>, rows: Array<Array<string>>, };

export type Thing = { object: number, state: number, at: Place, isCarried: boolean, mind: Mind | null, };

/**
 * Its bytes are each machine's frames, and then the sound.
 */
export type Tick = { build: number, tick: number, earliest: number, latest: number,
/**
 * 0 while paused.
 */
milliseconds: number, machines: Array<Footage>,
/**
 * Absent on the title and the ending.
 */
scene: Scene | null, };

export type Verdict = "safe" | "dead_end" | "unwinnable" | "unknown";

/**
 * What the Spectrum's ROM did as the player was walked across a room.
 */
export type Walk = { ticks: number, skippedPictures: number,
/**
 * The percentage of its time that the busiest stretch took.
 */
load: number, };
