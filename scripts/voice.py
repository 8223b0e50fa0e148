"""Speaks each clip with Piper's LJSpeech voice, and saves it as a small MP3 in the given folder."""

import sys
from pathlib import Path

import numpy as np
import soundfile
from audiotsm import wsola
from audiotsm.io.array import ArrayReader, ArrayWriter
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

REPOSITORY = "rhasspy/piper-voices"
MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
ONE_WORD_CALLS = ["rock", "paper", "scissors", "hold", "top", "bottom", "left", "right", "middle", "centre"]
# Each is spoken twice: at ease for the plan, and quickly for a call.
TWO_WORD_PLACES = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
]
PHRASES = ["keep holding", "the plan is", "next", "again", "start with"]
# Written plainly, these are misheard, as "but I'm right" or "top lift".
PRONOUNCED = {"bottom right": "Bottom-right.", "top left": "Top left!", "top": "Top!", "scissors": "Scissors,"}
# A call must end 500 ms after its cue, and the page and the audio device take up to 70 ms of that.
LONGEST_CALL_SECONDS = 0.43
# No noise, so that each run gives the same clips.
STYLE = SynthesisConfig(length_scale=0.9, noise_scale=0.0, noise_w_scale=0.0)
# Samples below these amplitudes count as silence. The first is low enough to keep the h of "hold".
SILENCE_BEFORE = 0.004
SILENCE_AFTER = 0.02


def trim(samples: np.ndarray) -> np.ndarray:
    """Silence at the start would make a call late."""
    start = np.flatnonzero(np.abs(samples) > SILENCE_BEFORE)[0]
    end = np.flatnonzero(np.abs(samples) > SILENCE_AFTER)[-1]
    return samples[start:end]


def shorten(samples: np.ndarray, longest: float) -> np.ndarray:
    """Speeds a clip up at the same pitch. Asked to speak that fast, Piper itself slurs the words."""
    clip = samples
    speed = len(samples) / longest
    while len(clip) > longest:
        writer = ArrayWriter(channels=1)
        # Without the padding, the first and last sounds are faded or dropped.
        reader = ArrayReader(np.pad(samples, 2048)[np.newaxis])
        wsola(channels=1, speed=speed, frame_length=512, tolerance=128).run(reader, writer)
        clip = trim(writer.data[0])
        speed *= 1.01
    return clip


def main(folder: Path) -> None:
    model = hf_hub_download(REPOSITORY, MODEL)
    # Piper looks for the configuration beside the model.
    hf_hub_download(REPOSITORY, MODEL + ".json")
    voice = PiperVoice.load(model)
    folder.mkdir(exist_ok=True)
    clips = [("", words, np.inf) for words in PHRASES + TWO_WORD_PLACES]
    clips += [("", words, LONGEST_CALL_SECONDS) for words in ONE_WORD_CALLS]
    clips += [("quick-", words, LONGEST_CALL_SECONDS) for words in TWO_WORD_PLACES]
    for prefix, words, longest_seconds in clips:
        name = prefix + words.replace(" ", "-")
        text = PRONOUNCED.get(words, f"{words.capitalize()}.")
        samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, STYLE)])
        clip = 0.9 * shorten(trim(samples), longest_seconds * voice.config.sample_rate)
        path = folder / f"{name}.mp3"
        soundfile.write(path, clip, voice.config.sample_rate, compression_level=0.6, bitrate_mode="VARIABLE")
        print(f"{path.name}: {len(clip) / voice.config.sample_rate:.2f} s, {path.stat().st_size} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
