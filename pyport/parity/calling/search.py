"""Works out a function's convention from a few probes. The verdict then comes from every input.

A wrong layout seldom raises, so conventions are ranked by agreement with Octave.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyport.parity.calling import orders
from pyport.parity.calling.candidates import Candidates, switches
from pyport.parity.calling.scoring import AGREES, RIGHT_SHAPE, Ranked, score
from pyport.parity.compare.outputs import Comparator
from pyport.parity.model.contract import Node
from pyport.parity.model.marks import NOT_PORTED
from pyport.parity.model.outcome import Status
from pyport.parity.sides.python.functions import Function

FINALISTS = 8


@dataclass(frozen=True)
class Search(Candidates):
    @property
    def comparator(self) -> Comparator:
        return self.prepared.comparator

    @property
    def arguments(self) -> dict[str, Node]:
        return orders.longest_form(self.prepared)

    @property
    def timeout(self) -> float:
        return self.prepared.reference.options.timeout

    @property
    def guarded(self) -> bool:
        return self.prepared.reference.guarded

    @property
    def wanted(self) -> list[int]:
        """The outputs that Octave gives and that no mark waives."""
        given = range(len(self.prepared.probes[0].answer.outputs))
        return [i for i in given if NOT_PORTED not in self.comparator.words(i)] or [0]

    def best(self, function: Function) -> list[Ranked]:
        """As `rank`, with any switch set that makes the port return more of the outputs."""
        ranked = self.rank(function, self.wanted)
        if not ranked or ranked[0].covers == len(self.wanted) or function.losses:
            return ranked
        found = switches(function, ranked[0].convention)
        for flags in [*zip(found), *([tuple(found)] if len(found) > 1 else [])]:
            flagged = self.rank(function, self.wanted, flags)
            if flagged[0].covers > ranked[0].covers:
                ranked = flagged
        return ranked

    def rank(
        self, function: Function, wanted: Sequence[int], flags: tuple[str, ...] = ()
    ) -> list[Ranked]:
        """Conventions for the `wanted` outputs, best first; none if no order of arguments fits."""
        finalists, everything = [], len(self.prepared.probes)
        deadline = time.monotonic() + 3 * self.timeout
        for convention in self.of(function, wanted):
            glance = score(self.prepared, replace(convention, flags=flags), wanted, 2)
            if glance.score == AGREES:
                glance = score(self.prepared, glance.convention, wanted, everything)
                if glance.score == AGREES:
                    return [glance]
            finalists.append(glance)
            unusable = any(
                each.status in (Status.UNUSABLE, Status.STOPPED) for each in glance.results
            )
            if unusable or function.losses > 1 or time.monotonic() > deadline:
                # A hang says more than the errors of the conventions that were wrong anyway.
                return [max(finalists, key=lambda x: (x.score >= RIGHT_SHAPE, _hung(x), x.score))]
        finalists.sort(
            key=lambda ranked: (ranked.score < RIGHT_SHAPE and not _hung(ranked), -ranked.score)
        )
        if finalists and _hung(finalists[0]):
            return finalists[:1]
        best = [
            score(self.prepared, each.convention, wanted, everything)
            for each in finalists[:FINALISTS]
        ]
        return sorted(best, key=lambda ranked: -ranked.score)


def _hung(ranked: Ranked) -> bool:
    return any(each.status is Status.HUNG for each in ranked.results)
