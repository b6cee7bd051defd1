"""Times one peer: peer.py FOLDER SETTINGS. Reads the folder's WAV files, and prints a measurement as JSON."""
import json
import resource
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy.io import wavfile

folder, settings = Path(sys.argv[1]), json.loads(sys.argv[2])
rate, mix = wavfile.read(folder / "input.wav")
mix, references = mix.astype(float), wavfile.read(folder / "references.wav")[1].astype(float)
sources = references.shape[1]


def pyroomacoustics(method):
    import pyroomacoustics as pra

    size, hop = settings["windowSize"], settings["hopSize"]
    window = pra.hann(size)
    dual = pra.transform.stft.compute_synthesis_window(window, hop)

    def call():
        np.random.seed(0)
        x = pra.transform.stft.analysis(np.pad(mix, ((0, size), (0, 0))), size, hop, win=window)
        y = getattr(pra.bss, method)(x, n_src=sources, n_iter=settings["iterations"])
        return pra.transform.stft.synthesis(y, size, hop, win=dual)[size - hop :][: len(mix)]

    return call


def scikit_learn(_):
    from sklearn.decomposition import FastICA

    return lambda: FastICA(sources, random_state=0).fit_transform(mix)


def mir_eval(_):
    from mir_eval.separation import bss_eval_sources

    warnings.simplefilter("ignore", FutureWarning)
    return lambda: bss_eval_sources(references.T, mix.T)[0]


package, name = settings["peer"].split(" ")
call = {"pyroomacoustics": pyroomacoustics, "scikit-learn": scikit_learn, "mir_eval": mir_eval}[package](name)
times = []
while len(times) < settings["mostRuns"] and sum(times) < settings["enoughSeconds"]:
    start = time.perf_counter()
    result = call()
    times.append(time.perf_counter() - start)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
measurement = {"seconds": min(times), "peakBytes": peak}
if package == "mir_eval":
    measurement["sdr"] = result.mean()
else:
    wavfile.write(folder / "peer.wav", rate, np.nan_to_num(result).astype(np.float32))
print(json.dumps(measurement))
