"""Writes vector.json: rows [x, nearest double to f(x), the remainder in ulps] from mpmath."""
import json
import math
import random
from pathlib import Path

import mpmath as mp

mp.mp.dps = 60
random.seed(1)


def between(low, high):
    return [random.uniform(low, high) for _ in range(30)]


def powers(low, high):
    return [2**e for e in between(low, high)]


def signed(values):
    return [random.choice([-1, 1]) * x for x in values]


# The single values are the worst cases of a search, and the ends of each method's range.
ANGLES = between(-7, 7) + signed(powers(-60, 60))
ANGLES += [float(k * mp.pi / 2) for k in (1, 2, 3, 29, 58, 9206, 14479, 20860)]
ARGUMENTS = {
    "exp": between(-745, 709) + signed(powers(-60, 2)) + [248.08949193322235, 689.999, -689.999, 709.78, -745.1],
    "expm1": between(-45, 709) + between(-2, 2) + signed(powers(-60, 0)) + [-0.375017633085549, 709.78],
    "log": powers(-1074, 1023) + between(0.5, 2) + [1 + x for x in signed(powers(-52, -4))] + [0.9979081128032555],
    "log1p": powers(-1074, 1023) + between(-1, 2) + signed(powers(-60, 0)) + [0.0009759046850664789, 2**-53 - 1],
    "sin": ANGLES + [-23774.739917856423],
    "cos": ANGLES + [25648.717289559267],
}


def row(name, x):
    exact = getattr(mp, name)(mp.mpf(x))
    nearest = float(exact)
    return [x, nearest, round(float((exact - nearest) / math.ulp(nearest)), 3)]


table = {name: [row(name, x) for x in arguments] for name, arguments in ARGUMENTS.items()}
Path(__file__).parent.parent.joinpath("vector.json").write_text(json.dumps(table, separators=(",", ":")) + "\n")
