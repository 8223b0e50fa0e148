"""Speaks each cue with Piper's LJSpeech voice, and saves it as a small MP3 in the given folder."""

import sys
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

REPOSITORY = "rhasspy/piper-voices"
MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
MOVES = ["rock", "paper", "scissors", "keep holding"]
PLACES = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "centre",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
]
# No noise, so that each run gives the same clips. A move and its place must fit between two checks.
STYLE = SynthesisConfig(length_scale=0.9, noise_scale=0.0, noise_w_scale=0.0)
# Without the hyphen, this one sounds like "but I'm right".
PRONOUNCED = {"bottom right": "Bottom-right."}
# Samples below this amplitude count as silence.
SILENCE = 0.02


def main(folder: Path) -> None:
    model = hf_hub_download(REPOSITORY, MODEL)
    # Piper looks for the configuration beside the model.
    hf_hub_download(REPOSITORY, MODEL + ".json")
    voice = PiperVoice.load(model)
    folder.mkdir(exist_ok=True)
    for words in MOVES + PLACES:
        text = PRONOUNCED.get(words, f"{words.capitalize()}.")
        samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, STYLE)])
        # Silence at the start would make the cue late.
        loud = np.flatnonzero(np.abs(samples) > SILENCE)
        clip = 0.9 * samples[loud[0] : loud[-1]]
        path = folder / f"{words.replace(' ', '-')}.mp3"
        soundfile.write(path, clip, voice.config.sample_rate, compression_level=0.3, bitrate_mode="VARIABLE")
        print(f"{path.name}: {len(clip) / voice.config.sample_rate:.2f} s, {path.stat().st_size} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
