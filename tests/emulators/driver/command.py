"""The command line: choose an emulator, play the input, and save what was asked for."""

import argparse
import faulthandler
import signal
import sys
import tempfile
import wave
from contextlib import ExitStack
from pathlib import Path

from .controls import load_tape, read_input
from .emulator import NOTHING, Emulator, Job, RunError, Spectrum, UsageError
from .fceux import Fceux
from .fuse import Fuse
from .mame import Mame
from .nestopia import Nestopia

# The first emulator of each table is the default.
NES: dict[str, type[Emulator]] = {"nestopia": Nestopia, "fceux": Fceux}
SPECTRUM: dict[str, type[Emulator]] = {"fuse": Fuse, "mame": Mame}
EMULATORS = {".nes": NES, ".rom": SPECTRUM, ".tap": SPECTRUM, ".z80": SPECTRUM}


def parse_shot(text: str) -> tuple[int, Path]:
    frame, _, path = text.partition(":")
    if not frame.isdecimal() or not path:
        raise argparse.ArgumentTypeError("expected FRAME:OUT.png")
    return int(frame), Path(path)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Run an image in a third-party emulator.")
    add = parser.add_argument
    add("image", type=Path, metavar="IMAGE", help=", ".join(EMULATORS))
    add("--frames", type=int, required=True, metavar="N", help="how many frames to run")
    add("--input", type=Path, metavar="FILE", help="lines of `FRAMES BUTTONS`")
    add(
        "--shot",
        type=parse_shot,
        action="append",
        default=[],
        metavar="FRAME:OUT.png",
        help="save the picture of a frame, 1 to N, and print its number; may be repeated",
    )
    add("--ram", type=Path, metavar="OUT.bin", help="save the RAM after the last frame")
    add("--wav", type=Path, metavar="OUT.wav", help="Nestopia or Fuse; save the sound")
    add("--emulator", choices=[*NES, *SPECTRUM], help="default: nestopia or fuse")
    add("--machine", type=int, choices=[48, 128], help="Spectrum; default: 48")
    add("--controls", choices=["keys", "kempston"], help="Spectrum; default: both at once")
    add("--tape", type=Path, metavar="SAVE.tap", help="Fuse; a tape for the program to read")
    args = parser.parse_args()
    if args.frames < 1 or not all(1 <= frame <= args.frames for frame, _ in args.shot):
        parser.error("N must be at least 1, and each --shot FRAME between 1 and N")
    return args


def choose_emulator(args: argparse.Namespace) -> type[Emulator]:
    suffix = args.image.suffix
    if suffix not in EMULATORS:
        raise UsageError(f"{args.image}: expected {', '.join(EMULATORS)}")
    choices = EMULATORS[suffix]
    name = args.emulator or next(iter(choices))
    if name not in choices:
        raise UsageError(f"a {suffix} image runs in {' or '.join(choices)}, not in {name}")
    if choices is NES and (args.machine or args.controls):
        raise UsageError("--machine and --controls are for Spectrum images")
    if args.tape and (name != "fuse" or suffix == ".tap"):
        raise UsageError("--tape is for a .z80 or a .rom in Fuse")
    if args.wav and (name not in ("nestopia", "fuse") or suffix == ".tap"):
        raise UsageError("--wav is for Nestopia, or for a .z80 or a .rom in Fuse")
    return choices[name]


def run(args: argparse.Namespace, cleanup: ExitStack) -> None:
    kind = choose_emulator(args)
    both = ["keys", "kempston"] if issubclass(kind, Spectrum) else ["pad"]
    controls = [args.controls] if args.controls else both
    script = read_input(args.input, controls, args.frames) if args.input else []
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="emulator-")))
    image, tape = args.image.resolve(strict=True), args.tape and args.tape.resolve(strict=True)
    job = Job(image, args.machine or 48, args.frames, tape, bool(args.wav), folder, cleanup)
    emulator = kind(job)
    if isinstance(emulator, Spectrum):
        if args.controls == "kempston" and not emulator.has_kempston:
            raise UsageError("there is no Kempston interface with this image; see README.md")
        if args.image.suffix == ".tap":
            load_tape(emulator)
    shots = dict(args.shot)
    for frame in range(1, args.frames + 1):
        index = frame - 1 + emulator.input_lead
        emulator.step(script[index] if index < len(script) else NOTHING)
        if frame in shots:
            emulator.picture().save(shots[frame], "PNG", compress_level=1)
            print(frame, flush=True)  # which ends the run, if its reader has seen enough
    if args.wav:
        rate, samples = emulator.sound()
        with wave.open(str(args.wav), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(samples)
    if args.ram:
        args.ram.write_bytes(emulator.ram())


def main() -> int:
    faulthandler.enable()  # Nestopia runs in this process: say where, if it crashes.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with ExitStack() as cleanup:
            run(parse_arguments(), cleanup)
    except (RunError, OSError) as error:
        print(f"run-in-emulator: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
