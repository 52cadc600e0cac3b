"""Quantiles."""
from collections.abc import Iterator

import pointwise
from families import true_distribution
from timing import Peer
from workload import Workload

LOOPS_IN_PYTHON = {"betaBinomial", "vonMises"}

reference = pointwise.reference


def peers(workload: Workload) -> Iterator[Peer]:
    yield pointwise.peer(true_distribution(workload).ppf, workload.read("p"), workload.family in LOOPS_IN_PYTHON)
