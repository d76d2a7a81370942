"""Fuse, on a private X server, held at the start of each frame by its own debugger.

Fuse has no scripting, but a breakpoint can print. One prints three lines at the start of
every frame, into a pipe with room for a single line. Once the first has been read, Fuse
cannot write the third until the second is read too. While it is held there, the finished
frame is read from its window and key events are queued; Fuse takes those at the end of
the frame it has just begun, which is why they are sent one frame ahead.

A high --speed is no way to make it hurry. Fuse 1.6 sets its next look at the clock to the wall
time since the last, times the speed, in T-states. Past 2^31 that event sorts before the end of
the frame, which then never comes. But it runs flat out, and never looks at the clock, while a
tape is fast-loading. So it is given a tape that is silent for longer than the run.

It makes no sound like that. So a run that is to be heard goes at the machine's own speed, and
is recorded as a movie, which has each frame's samples however the clock has gone.
"""

import fcntl
import os
import struct
from collections.abc import Iterator
from pathlib import Path

from PIL.Image import Image

from .emulator import NOTHING, Job, Keys, RunError, Spectrum
from .packages import FUSE, OPENSE, OPENSE_STUB, require
from .process import Child, start_display
from .x11 import Window

# The host keys 1 to 5 are given to Fuse's keyboard joystick, which is set to be the Kempston.
JOYSTICK = dict(zip(("up", "down", "left", "right", "fire"), b"12345", strict=True))
KEYSYMS = {"space": 0x20, "enter": 0xFF0D, "symbol": 0xFFE3, **JOYSTICK}
KEYSYMS |= {letter: ord(letter) for letter in "adlmopq"}
PLAY_TAPE = 0xFFC5  # F8
# The speed is that while no tape plays. To overflow, it needs a minute between looks at the clock.
OPTIONS = (
    f"--rom-48 {OPENSE} --rom-128-0 {OPENSE_STUB} --rom-128-1 {OPENSE} --no-sound --speed 1000 "
    "--fastload --no-statusbar --graphics-filter normal --no-auto-load --no-joystick-prompt "
    "--interface2 --kempston --joystick-keyboard-output 2"
)
SAMPLE_RATE = 44_100
SOUND_OPTIONS = (
    f"--sound --speed 100 --sound-freq {SAMPLE_RATE} --speaker-type Unfiltered "
    "--movie-compr None --movie-start sound.fmf"
)
# A block of a movie's sound, in mono PCM. Its count of samples, less one, comes next.
MOVIE_SOUND = b"SP" + struct.pack("<H", SAMPLE_RATE) + b"M"
SCREEN = (32, 24, 32 + 256, 24 + 192)
TZX_HEADER, TZX_DATA, TZX_PAUSE = b"ZXTape!\x1a\x01\x14", 0x10, 0x20


def tap_blocks(tap: bytes) -> Iterator[bytes]:
    """Each one, with its length."""
    while tap:
        end = 2 + int.from_bytes(tap[:2], "little")
        yield tap[:end]
        tap = tap[end:]


def write_silent_tape(job: Job) -> Path:
    """Write a .tzx of the image's blocks, if it is a tape, and then of silence."""
    tap = job.image.read_bytes() if job.image.suffix == ".tap" else b""
    blocks = [struct.pack("<BH", TZX_DATA, 1000) + block for block in tap_blocks(tap)]
    minutes = [struct.pack("<BH", TZX_PAUSE, 60_000)] * (job.frames // (60 * 50) + 2)
    path = job.folder / "silent.tzx"
    path.write_bytes(b"".join([TZX_HEADER, *blocks, *minutes]))
    return path


def debugger_script(job: Job) -> str:
    """$n counts frames once $go is set; after the last one the RAM is printed.

    The debugger has no loops, so the processor makes one: it runs a NOP at 0x4000 over and
    over into a breakpoint that prints the next 256 bytes and sends it back.
    """
    if job.machine == 48:
        select = ["set $src $i + 0x4000"]
    else:
        select = ["set ula:mem7ffd $i / 0x4000", "set $src ($i & 0x3fff) + 0xc000"]
    words = [
        "print " + " + ".join(f"{1 << 8 * byte:#x} * [$src + {at + byte}]" for byte in range(4))
        for at in range(0, 256, 4)
    ]
    start_dump = ["print ula:mem7ffd", "print [0x4000]", "set 0x4000 0", "set z80:iff1 0"]
    again = "set z80:pc 0x4000"
    breakpoints = {
        "time 69000 if ($go == 0) && (z80:pc >= 0x4000)": ["set $go 1"],
        "time 0 if $dump == 0": ["set $n $n + $go", *["print $n"] * 3],
        f"time 0 if ($n > {job.frames}) && ($dump == 0)": [*start_dump, again, "set $dump 1"],
        "0x4001 if $dump": [*select, *words, "set $i $i + 256", again],
    }
    lines = [f"set $go {int(job.image.suffix != '.tap')}"]
    for number, (where, commands) in enumerate(breakpoints.items(), 1):
        lines += [f"breakpoint {where}", f"commands {number}", *commands, "continue", "end"]
    return "\n".join(lines)


class FuseProcess(Child):
    def check_log(self) -> None:
        if b"error" in self.log.read_bytes():  # it is waiting in a dialog box
            self.fail("reported an error")

    def read_number(self) -> int:
        while not (line := self.read_line()).startswith(b"0x"):
            pass  # the copyright notice
        return int(line, 16)


class Fuse(Spectrum):
    input_lead = 1

    def __init__(self, job: Job) -> None:
        require("fuse-emulator-sdl", "opense-basic", "xvfb")
        self.machine, self.keys = job.machine, NOTHING
        display = start_display(job)
        pipe = os.pipe2(os.O_DIRECT | os.O_CLOEXEC)  # a packet a write, one packet a page
        fcntl.fcntl(pipe[1], fcntl.F_SETPIPE_SZ, 1)
        options = [*OPTIONS.split(), "--machine", str(job.machine)]
        self.movie = job.folder / "sound.fmf"
        if job.is_heard:
            options += SOUND_OPTIONS.split()
        for name, key in JOYSTICK.items():
            options += [f"--joystick-keyboard-{name}", str(key)]
        # The program's own tape is started and stopped by Fuse, as it is for a player.
        self.has_silence_to_play = job.tape is None and not job.is_heard
        if self.has_silence_to_play:
            options += ["--no-detect-loader"]
        options += ["--tape", str(job.tape or write_silent_tape(job))]
        options += ["--debugger-command", debugger_script(job)]
        if job.image.suffix != ".tap":
            options += [str(job.image)]
        self.child = FuseProcess(job, "Fuse", pipe)
        self.child.start(
            ["stdbuf", "-oL", str(FUSE), *options], {"DISPLAY": display}, on_stdout=True
        )
        self.frame = self.child.read_number()
        self.child.check_log()
        self.window = Window(job, display)

    def _release(self) -> None:
        self.child.read_number()
        self.child.read_number()

    def step(self, keys: Keys) -> None:
        if self.has_silence_to_play and self.program_started():
            self.has_silence_to_play = False
            self.window.send_key(PLAY_TAPE, pressed=True)
            self.window.send_key(PLAY_TAPE, pressed=False)
        for key in sorted(keys ^ self.keys):
            self.window.send_key(KEYSYMS[key], pressed=key in keys)
        self.keys = keys
        self._release()
        self.frame = self.child.read_number()

    def picture(self) -> Image:
        return self.window.picture(320, 240).crop(SCREEN)

    def ram(self) -> bytes:
        self._release()
        paging, overwritten = self.child.read_number(), self.child.read_number()
        if self.machine == 128 and paging & 0x20:
            raise RunError("paging is locked, so Fuse cannot show every bank; use MAME")
        ram = bytearray()
        while len(ram) < self.machine * 1024:
            ram += self.child.read_number().to_bytes(4, "little")
        ram[0 if self.machine == 48 else 5 * 0x4000] = overwritten
        return bytes(ram)

    def sound(self) -> tuple[int, bytes]:
        """The last few frames are lacking, as Fuse has yet to write them."""
        blocks = self.movie.read_bytes().split(MOVIE_SOUND)[1:-1]
        ends = (4 + 2 * int.from_bytes(block[:2], "little") for block in blocks)
        return SAMPLE_RATE, b"".join(block[2:end] for block, end in zip(blocks, ends, strict=True))

    def play_tape(self) -> None:
        """Nothing to do: Fuse traps the ROM's loading routine."""

    def program_started(self) -> bool:
        return self.frame > 0
