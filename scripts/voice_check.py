"""Has Whisper transcribe each clip in the given folder, with no hint of the words, and lists what it mishears.

It needs the packages torch, transformers, scipy and soundfile, and downloads a model of about 1 GB from Hugging Face.
"""

import re
import sys
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly
from transformers import pipeline

MODEL = "openai/whisper-small"
MODEL_RATE = 16_000
# Other spellings of the same sounds.
SPELLINGS = {"center": "centre", "write": "right"}


def words_of(text: str) -> list[str]:
    return [SPELLINGS.get(word, word) for word in re.findall("[a-z]+", text.lower())]


def main(folder: Path) -> int:
    recogniser = pipeline("automatic-speech-recognition", model=MODEL)
    paths = sorted(folder.glob("*.mp3"))
    misheard = 0
    for path in paths:
        samples, rate = soundfile.read(path, dtype="float32")
        padded = np.pad(resample_poly(samples, MODEL_RATE, rate), MODEL_RATE // 2)
        heard = recogniser(padded, generate_kwargs={"language": "en", "num_beams": 1, "max_new_tokens": 12})["text"]
        is_right = words_of(heard) == words_of(path.stem.removeprefix("quick-"))
        misheard += not is_right
        print(f"{path.name}: {heard.strip()}{'' if is_right else ' (MISHEARD)'}", flush=True)
    print(f"{len(paths) - misheard} of {len(paths)} clips were heard as meant")
    return 1 if misheard else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
