"""The right answer: each cell plus its four neighbours, with the edge cells repeated."""

import json
from pathlib import Path

import numpy

args = json.loads(Path("args.json").read_text())
width, height = args["width"], args["height"]
field = numpy.load("field.npy")[: width * height].reshape(height, width)
padded = numpy.pad(field, 1, mode="edge")
neighbours = padded[1:-1, :-2] + padded[1:-1, 2:] + padded[:-2, 1:-1] + padded[2:, 1:-1]
numpy.save("expected/out.npy", field + neighbours)
