"""Nestopia: its libretro core, loaded into this process."""

import ctypes as c
from array import array

from PIL import Image

from .emulator import NOTHING, Emulator, Job, Keys, RunError
from .packages import NESTOPIA, require

# Numbers from the libretro interface.
GET_SYSTEM_DIRECTORY, SET_PIXEL_FORMAT, GET_VARIABLE, GET_SAVE_DIRECTORY = 9, 10, 15, 31
XRGB8888, JOYPAD, SYSTEM_RAM = 1, 1, 2
BUTTON_NAMES = {0: "B", 3: "start", 4: "up", 5: "down", 6: "left", 7: "right", 8: "A"}

SIZE = (256, 240)
SAMPLE_RATE = 48_000
OPTIONS = {
    b"nestopia_blargg_ntsc_filter": b"disabled",
    b"nestopia_overscan_h": b"disabled",
    b"nestopia_overscan_v": b"disabled",
    b"nestopia_palette": b"canonical",
    b"nestopia_ram_power_state": b"0xFF",  # zeroes would hide a missing initialisation
}


class GameInfo(c.Structure):
    _fields_ = (
        ("path", c.c_char_p),
        ("data", c.c_char_p),
        ("size", c.c_size_t),
        ("meta", c.c_char_p),
    )


class Nestopia(Emulator):
    def __init__(self, job: Job) -> None:
        require("libretro-nestopia")
        self.folder = bytes(job.folder)
        self.keys = NOTHING
        self.frame = b""
        self.samples = array("h") if job.is_heard else None
        self.core = c.CDLL(str(NESTOPIA))
        self.core.retro_load_game.restype = c.c_bool
        self.core.retro_get_memory_data.restype = c.c_void_p
        uint, size, pointer = c.c_uint, c.c_size_t, c.c_void_p
        self.callbacks = {  # kept here so that they outlive the calls that register them
            "environment": c.CFUNCTYPE(c.c_bool, uint, pointer)(self._environment),
            "video_refresh": c.CFUNCTYPE(None, pointer, uint, uint, size)(self._video),
            "audio_sample_batch": c.CFUNCTYPE(size, pointer, size)(self._audio),
            "input_poll": c.CFUNCTYPE(None)(lambda: None),
            "input_state": c.CFUNCTYPE(c.c_int16, uint, uint, uint, uint)(self._button),
        }
        for name, callback in self.callbacks.items():
            self.core[f"retro_set_{name}"](callback)
        self.core.retro_init()
        job.cleanup.callback(self.core.retro_deinit)
        data = job.image.read_bytes()
        if not self.core.retro_load_game(c.byref(GameInfo(bytes(job.image), data, len(data)))):
            mapper = data[6] >> 4 | data[7] & 0xF0
            raise RunError(f"Nestopia rejected the image (its header says mapper {mapper})")
        job.cleanup.callback(self.core.retro_unload_game)
        self.core.retro_set_controller_port_device(0, JOYPAD)

    def _environment(self, request: int, data: int) -> bool:
        strings = c.cast(data, c.POINTER(c.c_char_p))
        if request in (GET_SYSTEM_DIRECTORY, GET_SAVE_DIRECTORY):
            strings[0] = self.folder
            return True
        if request == GET_VARIABLE and strings[0] in OPTIONS:
            strings[1] = OPTIONS[strings[0]]
            return True
        return request == SET_PIXEL_FORMAT and c.c_int.from_address(data).value == XRGB8888

    def _video(self, pixels: int | None, width: int, height: int, pitch: int) -> None:
        if pixels and (width, height, pitch) == (*SIZE, width * 4):
            self.frame = c.string_at(pixels, pitch * height)

    def _audio(self, pairs: int, count: int) -> int:
        if self.samples is not None:
            self.samples += array("h", c.string_at(pairs, 4 * count))[::2]
        return count

    def _button(self, port: int, device: int, _index: int, button: int) -> bool:
        return port == 0 and device == JOYPAD and BUTTON_NAMES.get(button) in self.keys

    def step(self, keys: Keys) -> None:
        self.keys = keys
        self.core.retro_run()

    def picture(self) -> Image.Image:
        if not self.frame:
            raise RunError("Nestopia gave no picture")
        return Image.frombytes("RGB", SIZE, self.frame, "raw", "BGRX")

    def ram(self) -> bytes:
        return c.string_at(self.core.retro_get_memory_data(SYSTEM_RAM), 2048)

    def sound(self) -> tuple[int, bytes]:
        return SAMPLE_RATE, bytes(self.samples or b"")
