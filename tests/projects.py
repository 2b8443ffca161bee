"""Small projects, written for one test and then checked."""

import textwrap

import pytest

NUMPY = "import numpy as np\n"


@pytest.fixture
def project(write, check_files, tmp_path):
    """Check Octave files, given by name, against the text of port.py."""

    def project(octave, python, **rest):
        for name, text in octave.items():
            write(f"octave/{name}", text)
        port = write("port.py", NUMPY + textwrap.dedent(python))
        return check_files(port, tmp_path / "octave", edges=True, **rest)

    return project


def verdicts(report):
    return {result.function: result.verdict for result in report.results}


def function(header, body, help=""):
    comments = "".join(f"% {line}\n" for line in help.splitlines())
    return f"function {header}\n{comments}{body}\nend\n"
