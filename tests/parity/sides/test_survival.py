"""Any code on either side ends in a verdict, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import heed_ctrl_c

from pyport.parity import shared_octave
from pyport.parity.sides import worker
from pyport.parity.sides.octave import locate

CONTRACTS = '[first.arguments]\nx = "m 1"\n[second.arguments]\nx = "m 1"'


@pytest.fixture
def project(write, check_files, tmp_path):
    """Check a `first` function with these bodies. The sound `second` one must still match."""

    def project(octave="y = 2 * x;", python="return 2 * x", timeout=1):
        write("first.m", f"function y = first(x)\n{octave}\nend")
        write("second.m", "function y = second(x)\n y = x + 1;\nend")
        write("pyport.toml", CONTRACTS)
        port = write("port.py", f"def first(x):\n    {python}\ndef second(x):\n    return x + 1")
        before = sorted(tmp_path.rglob("*"))
        first, second = check_files(port, tmp_path, timeout=timeout).results
        assert second.verdict == "match"
        assert sorted(tmp_path.rglob("*")) == before
        return first

    return project


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while true, disp(1), end", "did not finish within 1 s"),
        ("exit(3);", "calls exit"),
        ("y = input('? ');", "calls input"),
        ("keyboard; y = x;", "calls keyboard"),
        ("y = (x;", "parse error"),
        ("kill(getpid(), 9);", "crashed Octave"),
        ("x;", "'y' undefined"),
        ("y = first(x);", "recursion"),
        ("y = @(t) t;", "function_handle"),
        ("y = {containers.Map()};", "containers.Map"),
    ],
)
def test_octave_that_cannot_answer_is_an_error(project, body, cause):
    result = project(octave=body)
    assert result.verdict == "error"
    assert result.message.startswith("Octave")
    assert cause in result.message


@pytest.mark.parametrize(
    "noise",
    [
        "pause; pause(60); disp('debug> '); disp(rand(60)); fprintf(2, 'x'); warning('w');",
        "figure; plot(x); hold on; set(gca, 'box', 'off'); drawnow;",
        "fclose('all'); save('stray.mat', 'x'); clear functions;",
    ],
)
def test_octave_side_effects_do_not_change_the_verdict(project, noise):
    assert project(octave=f"{noise} y = 2 * x;").verdict == "match"


@pytest.mark.parametrize(
    ("body", "verdict", "cause"),
    [
        ("while True: print(1)", "error", "did not finish within 1 s"),
        ("return bytearray(10**15)", "error", "more memory than there is"),
        ("return input('? ')", "error", "calls input"),
        ("return (x", "error", "line 2"),
        ("raise SystemExit(3)", "differs", "SystemExit"),
        ("import os; os._exit(0)", "differs", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "differs", "crashed"),
        ("2 * x", "differs", "returns nothing"),
        ("return first(x)", "differs", "RecursionError"),
        ("return lambda: x", "differs", "a function"),
    ],
)
def test_python_that_cannot_answer(project, body, verdict, cause):
    result = project(python=body)
    assert result.verdict == verdict
    assert cause in repr(result)


def test_a_port_that_runs_away_with_memory_is_stopped(project, monkeypatch):
    monkeypatch.setattr(worker, "MOST_BYTES", 400 * 10**6)
    result = project(python="return [b'x' * 10**7 + bytes([i]) for i in range(256)]", timeout=30)
    assert result.verdict == "error"
    assert "0.4 GB of memory" in result.message


def test_python_side_effects_do_not_change_the_verdict(project):
    body = "import os; print('x' * 10**6); os.write(1, b'x'); open('stray', 'w'); return 2 * x"
    assert project(python=body).verdict == "match"


def test_the_timeout_is_for_one_call_not_for_a_batch(project):
    assert project(python="import time; time.sleep(0.05); return 2 * x").verdict == "match"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_check_leaves_nothing_running(write, tmp_path, how):
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    scratch.mkdir()
    started.mkdir()
    for name in ("first", "second"):
        hang = f"fclose(fopen('{started / name}', 'w'));\n while 1, end"
        write(f"{name}.m", f"function y = {name}(x)\n {hang}\nend")
    write("pyport.toml", CONTRACTS)
    write("port.py", "def first(x): return x\ndef second(x): return x")
    line = [sys.executable, "-m", "pyport", "check", "port.py", "--octave", "."]
    with subprocess.Popen(
        [*line, "--timeout", "100", "--jobs", "2"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=heed_ctrl_c,
    ) as process:
        while len(list(started.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        assert any("octave" in child.name() for child in children)
        process.send_signal(how)
        assert b"Traceback" not in process.communicate(timeout=5)[1]
    _, left = psutil.wait_procs(children, timeout=2)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    assert how == signal.SIGKILL or list(scratch.iterdir()) == []


def test_the_users_files_and_history_are_left_alone(write, command, tmp_path):
    write("octave-workspace", "mine")
    write(".octaverc", "exit(1)")
    write(".octave_hist", "mine\n")
    write("sigmoid.m", "function g = sigmoid(z)\n g = 1 ./ (1 + exp(-z));\nend")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*")}
    env = os.environ | {"HOME": str(tmp_path), "OCTAVE_EXECUTABLE": locate.find().command[0]}
    assert command("check", "--octave", ".", env=env).returncode == 0
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_file_that_is_edited_between_calls_is_read_again(write, tmp_path):
    for number in (1, 2):
        file = write("edited.m", f"function y = edited()\n y = {number};\nend")
        os.utime(file, (time.time() + 5 * number,) * 2)  # Octave 7 counts whole seconds
        assert shared_octave().feval("edited", folder=tmp_path).item() == number
