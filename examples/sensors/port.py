"""The Python port of the functions in octave/."""

import numpy as np


def zscores(readings):
    spread = readings.std(axis=0, ddof=1)
    return (readings - readings.mean(axis=0)) / spread, spread


def frames(signal, width, count):
    return signal.reshape(width, count, order="F")


def peak(signal, gain):
    at = np.argmax(np.abs(signal))
    return np.floor(gain * np.abs(signal[at]) + 0.5), at + 1
