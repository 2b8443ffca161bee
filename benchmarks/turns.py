"""Time several ways of doing one job in turns, in CPU time, so other work does not tip a ratio."""

import time
from collections.abc import Callable, Mapping
from typing import Any

ROUNDS = 5
BATCHES = 5  # in each turn, if the calls are short
# In seconds. A virtual machine's CPU clock is too coarse for one short call, and can show 0.
BATCH = 0.01


def in_turns(ways: Mapping[str, Callable[[], Any]]) -> tuple[dict[str, float], dict[str, Any]]:
    """The best time of one call to each way, and what each returned."""
    times: dict[str, list[float]] = {name: [] for name in ways}
    answers = {}
    for _ in range(ROUNDS):
        for name, way in ways.items():
            for _ in range(BATCHES):
                calls, start = 0, time.process_time()
                deadline = time.perf_counter() + BATCH
                while calls == 0 or time.perf_counter() < deadline:
                    answers[name] = way()
                    calls += 1
                times[name].append((time.process_time() - start) / calls)
                if times[name][-1] > BATCHES * BATCH:
                    break
    return {name: min(times[name]) for name in ways}, answers
