from pathlib import Path

import port

from pyport.parity import assert_parity

OCTAVE = Path(__file__).parent / "octave"


def test_zscores():
    assert_parity(OCTAVE / "zscores.m", port.zscores, {"readings": "m n"}, edges=["one column"])


def test_frames():
    contract = {"signal": "width*count 1", "width": "whole 2..8", "count": "whole 2..5"}
    assert_parity(OCTAVE / "frames.m", port.frames, contract)


def test_peak():
    assert_parity(OCTAVE / "peak.m", port.peak, driver=OCTAVE / "demo.m")
