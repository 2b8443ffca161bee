"""Read a text table, a MAT file or a file saved by Octave."""

import os
from pathlib import Path
from typing import Any

import numpy as np


def load(path: str | os.PathLike[str]) -> Any:
    """Return a 2-D float array for a text table, or a dict of variables for a MAT file."""
    content = Path(path).read_bytes()
    if content.startswith(b"MATLAB"):
        from scipy.io import loadmat

        variables = {k: v.astype(float) for k, v in loadmat(path).items() if k[0] != "_"}
        return {k: v.ravel() if 1 in v.shape else v for k, v in variables.items()}
    return np.loadtxt(content.decode().replace(",", " ").splitlines(), ndmin=2)
