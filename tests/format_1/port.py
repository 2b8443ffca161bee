import numpy as np


def summary(x, options):
    total = x[options["pick"]].sum()
    return np.sign(total) * np.floor(abs(total) + 0.5), [options["name"], len(x)]
