"""What every emulator offers."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from PIL.Image import Image

Keys = frozenset[str]
NOTHING: Keys = frozenset()


class RunError(Exception):
    """The image was rejected, or the emulator crashed or hung."""


class UsageError(RunError):
    """The arguments or the input file are wrong."""


@dataclass(frozen=True)
class Job:
    image: Path
    machine: int  # a Spectrum's RAM: 48 or 128
    frames: int
    tape: Path | None  # for the program to read, once it is running
    is_heard: bool  # whether its sound will be asked for
    folder: Path  # temporary; the emulator's home and working directory
    cleanup: ExitStack


class Emulator(ABC):
    input_lead = 0  # how many frames ahead step() must be given its keys

    @abstractmethod
    def __init__(self, job: Job) -> None:
        """Load the image and stop before the first frame."""

    @abstractmethod
    def step(self, keys: Keys) -> None:
        """Run one frame."""

    @abstractmethod
    def picture(self) -> Image:
        """The frame that has just been run, without any border."""

    @abstractmethod
    def ram(self) -> bytes:
        """All of the RAM. May be called once, after the job's last frame."""

    def sound(self) -> tuple[int, bytes]:
        """The rate, and all that has been heard so far as 16-bit mono samples."""
        raise NotImplementedError


class Spectrum(Emulator):
    has_kempston = True

    @abstractmethod
    def play_tape(self) -> None:
        """Start the tape."""

    @abstractmethod
    def program_started(self) -> bool:
        """Whether the processor was running code in RAM late in the last frame."""
