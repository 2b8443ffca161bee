import gzip
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from pyport import files
from pyport.errors import InputError
from pyport.files import load
from pyport.files.layout import find_layout
from pyport.files.table import read_by_line, read_with_numpy
from pyport.parity import shared_octave

TABLE = [[6.25, 17.5], [-5.5, 9], [8, 0.125]]
CLEAN = "6.25,17.5\n-5.5,9\n8,0.125\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

BODIES = {
    "commas": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "aligned spaces": "  6.25   17.5 \n -5.5 \t 9\n  8      1.25e-1\n",
    "padded commas": CLEAN.replace(",", " , "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quotes": '"6.25","17.5"\n"-5.5","9"\n"8","0.125"\n',
    "quoted decimal commas": '"6,25","17,5"\n"-5,5",9\n8,"0,125"\n',
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "comments": '# a, "b\n6.25,17.5 % first\n  % 1,2\n-5.5,9\n8,0.125\n',
    "blank and empty rows": "\n6.25,17.5\n,\n \n-5.5,9\n,,,\n8,0.125\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "starts in column B": ",6.25,17.5\n,-5.5,9\n,8,0.125\n",
    "typeset minus and full width": "\uff16\uff0e25\uff0c17.5\n\u22125.5,9\n8,1.25D-1\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "data.txt"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("form", BODIES)
def test_every_form_gives_the_clean_array(saved, form):
    assert load(saved(BODIES[form])).tolist() == TABLE
    assert load(saved(BODIES[form].rstrip())).tolist() == TABLE


@pytest.mark.parametrize("form", BODIES)
def test_long_files_too(saved, form):
    assert np.array_equal(load(saved(BODIES[form] * 9000)), TABLE * 9000)


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("", "utf-8-sig"),
        ("x1,x2\n", "utf-16"),
        ("\ufeff人口,利润\r\n", "utf-16-be"),
        ("人口,利润\n", "gbk"),
        ("население,прибыль\n", "utf-8"),
        ("Größe,Preis\n", "cp1252"),
        ('"Population, in\n10,000s",Profit\n', "utf-8"),
        ("2024 survey\nExported,2024-05-01\n\nsize,price\n", "utf-8"),
        ("Survey of 97 cities\n", "utf-8"),
    ],
)
def test_headings_are_skipped(saved, heading, encoding):
    assert load(saved(heading + CLEAN, encoding)).tolist() == TABLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [[7]]),
        ("1\n2.5\n", [[1], [2.5]]),
        ("1,5\n2,5\n", [[1, 5], [2, 5]]),
        ("1,5 200,5\n", [[1.5, 200.5]]),
        ("1 200\t\n", [[1, 200]]),
        ("1;2\n3;4,5\n", [[1, 2], [3, 4.5]]),
        ("1.234,5;2 000\n", [[1234.5, 2000]]),
        ('"1,234",1\n"2,000.5",2\n', [[1234, 1], [2000.5, 2]]),
        ("NaN,-Inf\n", [[np.nan, -np.inf]]),
        ("year,month\n2024,01\n", [[2024, 1]]),
    ],
)
def test_spellings(saved, text, expected):
    np.testing.assert_array_equal(load(saved(text)), np.array(expected, float), strict=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n\n3,4,5\n", "line 3 is ragged: it has 3 values, but line 1 has 2"),
        ("1,2\n3\n", "line 2 is ragged"),
        ("5\n1,5\n", "line 2 is ragged"),
        ("1,2,3\n4,,6\n", "line 2, column 2 is empty"),
        ("1,,3\n4,5,6\n", "line 1, column 2 is empty"),
        ("1\t2\t\n\t5\t6\n", "line 2, column 1 is empty"),
        ("a,b,c\n1,,3\n4,,6\n", "line 2, column 2 is empty"),
        ("1,2\n3,abc\n", "line 2, column 2: 'abc' is not a number"),
        ("1.5,2x\n3,4\n", "line 1, column 2: '2x'"),
        ("1.5 2.5 oops\n3 4\n", "line 1, column 3: 'oops'"),
        ("x,y\nNA,NA\n3,4\n", "line 2, column 1: 'NA'"),
        ("x,y\n1.5;2.5x\n3,4\n", "line 2, column 1"),
        ("1,2\n#N/A,4\n", "line 2, column 1: '#N/A'"),
        ("1,2\n####,4\n", "line 2, column 1: '####'"),
        ("1 2\n3 #DIV/0!\n", "line 2, column 2: '#DIV/0!'"),
        ("1,2\n3,4 %\n", "line 2, column 2: '4 %'"),
        ("1,2\n1_0,4\n", "line 2, column 1"),
        ('1,2\n"3,4\n5,6"\n', "line 2, column 1"),
        ("1,2\nTotal,3\n", "line 2, column 1: 'Total'"),
        ("1,2,setosa\n3,4,setosa\n", "line 1, column 3: 'setosa'"),
        ("1,5;2\n1.5;2\n", "line 2, column 1: '1.5' is not a number with ',' as the decimal"),
        ("2,104\t3\n", "line 1 is ambiguous"),
        ("2.104;3\n", "line 1 is ambiguous"),
        ("x,y\n1,5,2,5\n", "line 2 is ambiguous"),
        ("6,11\n7,03\n", "line 2 is ambiguous"),
        ("x,y\n", "no row of numbers"),
        ("# nothing\n", "empty"),
        (b"PK\3\4\0\0", "save a spreadsheet as CSV"),
        (b"\x001,2\n3,4\n", "not a text table"),
        (gzip.compress(b"1;2\n", mtime=0), "Unpack an archive"),
        (b"\0\0\0\0junk", "not a readable MAT file"),
    ],
)
def test_doubtful_files_are_refused(saved, text, message):
    with pytest.raises(InputError, match=f"data.txt: .*{message}"):
        load(saved(text))


def test_decimal_settles_ambiguity(saved):
    assert load(saved("2,104\t3\n"), decimal=",").tolist() == [[2.104, 3]]
    assert load(saved("2,104\t3\n"), decimal=".").tolist() == [[2104, 3]]
    assert load(saved("6,11\n7,03\n"), decimal=",").tolist() == [[6.11], [7.03]]
    assert load(saved("6,11\n7,03\n"), decimal=".").tolist() == [[6, 11], [7, 3]]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_bad_line_deep_in_a_long_file_is_named(saved, end):
    rows = "0.12345678901234567,0.12345678901234567\n" * 110_000
    with pytest.raises(InputError, match="line 110002, column 2 is empty"):
        load(saved(("x,y\n" + rows + "1,\n" + rows).replace("\n", end)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [1, 50_000])
@pytest.mark.parametrize("line", [b"nan(text),2", "\u0131nf,2".encode(), b"caf\xe9"])
def test_text_is_refused_whatever_the_length(saved, line, rows):
    with pytest.raises(InputError, match=f"line {rows + 1}, column 1: .* is not a number"):
        load(saved(b"1.5,2\n" * rows + line))


def test_chunks_keep_their_order_whichever_reader_takes_them(saved):
    lines = [f"{k}.5,{k}" for k in range(150_000)]
    lines[70_000] = "70000.5,7D4" + "\n# nothing but comments" * 60_000
    assert np.array_equal(load(saved("\n".join(lines))), np.arange(150_000)[:, None] + [0.5, 0])


FIRST_ROWS = ["1.5,2", "1,5;2", "1.5 2", "1,5 2,5", "1.5\t2", "1.5,2,", ";1;2", '"1,5",2', "7"]
FIRST_ROWS += ["1,,2", "\t1"]
PIECES = ["1", "2.5", "3,5", "nan", "Inf", '"1"', *'\n\n\v,; \t"#%_e-+.()']


@pytest.mark.filterwarnings("error")
@settings(max_examples=800, deadline=None, derandomize=True)
@given(st.sampled_from(FIRST_ROWS), st.booleans(), st.lists(st.sampled_from(PIECES), max_size=9))
def test_numpy_accepts_nothing_that_the_line_reader_reads_otherwise(first, at_top, pieces):
    text = (first + "\n" if at_top else "") + "".join(pieces)
    layout = find_layout(first, None)
    if (block := read_with_numpy(text, layout)) is not None:
        np.testing.assert_array_equal(block, read_by_line(text, layout, 1), strict=True)


@pytest.mark.parametrize(
    ("first", "chunk"),
    [
        (",1,2", "1,2\n"),
        (",1,2", "0,1,2\n"),
        ("1,,2", "1,,2,3\n"),
        ("1,2", '"1"2,3\n'),
        ("1,2", '1,"2\n"\n'),
        ("1,2", "1,2\v\n"),
    ],
)
def test_numpy_is_not_trusted_where_it_is_more_lenient(first, chunk):
    assert read_with_numpy(chunk, find_layout(first, None)) is None


@pytest.mark.parametrize(
    "form",
    [
        *("commas", "aligned spaces", "decimal commas", "quotes", "comments"),
        *("trailing separator", "starts in column B"),
    ],
)
def test_common_forms_take_the_fast_reader(form):
    assert read_with_numpy(BODIES[form], find_layout(BODIES[form], None)).tolist() == TABLE


@pytest.mark.parametrize("heading", ["", "Survey\n"])
@pytest.mark.parametrize("form", ["commas", "tabs", "aligned spaces", "decimal commas", "quotes"])
def test_a_long_first_row_is_read_by_numpy(saved, form, heading):
    separator = find_layout(BODIES[form], None).separator
    text = heading + "\n".join(separator.join([line] * 50) for line in BODIES[form].splitlines())
    assert find_layout(text, None).first_row is not None
    assert np.array_equal(load(saved(text)), np.tile(TABLE, 50))


def test_a_long_first_row_is_judged_as_a_short_one(saved):
    assert load(saved("1.234;" * 20 + "\n" + "2,5;" * 20)).tolist() == [[1234] * 20, [2.5] * 20]
    for text, message in [
        ("1.234;" * 20, "line 1 is ambiguous"),
        ("17,03," * 20, "line 1 is ambiguous"),
        ("1.5," * 20 + "1-2\n1,2", "line 1, column 21: '1-2'"),
        ("1.5," * 20 + "\n1,2", "line 2 is ragged: it has 2 values, but line 1 has 20"),
    ]:
        with pytest.raises(InputError, match=message):
            load(saved(text))


def test_files_that_cannot_be_opened(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"missing\.txt: No such file"):
        load(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="not a file"):
        load(tmp_path)
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit is 10"):
        load(saved(CLEAN))


def test_a_small_table_needs_no_heavy_import(saved):
    code = "import sys, pyport.files; pyport.files.load(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, saved(CLEAN)], text=True).split()
    assert not {"scipy", "pandas", "pyport.octave"} & set(modules)


@pytest.mark.parametrize("option", ["-text", "-binary", "-hdf5", "-zip", "-v6", "-v7"])
def test_what_octave_saves(tmp_path, option):
    path = tmp_path / "it's 数据.csv"
    shared_octave().assign(file=str(path), option=option)
    shared_octave().run(
        "X = [1 2; 3 4]; y = uint8([1; 255]); r = 1:5; n = int32(3); ok = [true false];"
        "name = 'ex1'; s.w = uint8([1 2]); c = {1, ['ab'; 'cd']};"
        "save(option, file, 'X', 'y', 'r', 'n', 'ok', 'name', 's', 'c')"
    )
    got = load(path)
    arrays = {"X": [[1, 2], [3, 4]], "y": [1, 255], "r": [1, 2, 3, 4, 5], "ok": [1, 0]}
    for name, values in arrays.items():
        np.testing.assert_array_equal(got.pop(name), np.array(values, float), strict=True)
    np.testing.assert_array_equal(got.pop("s")["w"], [1.0, 2.0], strict=True)
    assert got == {"n": 3.0, "name": "ex1", "c": [1.0, ["ab", "cd"]]}
    assert isinstance(got["n"], float)


@pytest.mark.parametrize("zipped", ["", "-zip"])
def test_float_binary_is_refused_but_singles_are_not(tmp_path, zipped):
    shared_octave().run(f"X = [1 2; 3 4]; save {zipped} -float-binary lossy X", folder=tmp_path)
    shared_octave().run(f"X = single(X); save {zipped} -binary singles X", folder=tmp_path)
    with pytest.raises(InputError, match="save it with -binary"):
        load(tmp_path / "lossy")
    assert load(tmp_path / "singles")["X"].tolist() == [[1, 2], [3, 4]]


def test_mat_version_4_complex_and_sparse(tmp_path):
    path = tmp_path / "old.dat"
    savemat(path, {"z": [[1j, 2]], "S": sparse.eye(3)}, format="4", appendmat=False)
    got = load(path)
    assert got["z"].tolist() == [1j, 2]
    assert np.array_equal(got["S"].toarray(), np.eye(3))


def test_a_truncated_octave_file_is_refused(saved):
    with pytest.raises(InputError, match="Octave could not read"):
        load(saved("# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 1 2\n"))


def matlab_object(name, kind):
    """As MATLAB stores a string or a table: three names, then numbers that only it can follow."""

    def element(code, content):
        return struct.pack("<II", code, len(content)) + content + bytes(-len(content) % 8)

    flags, size = (struct.pack("<II", *pair) for pair in ((13, 0), (1, 1)))
    numbers = element(6, flags) + element(5, size) + element(1, b"") + element(6, bytes(4))
    names = b"".join(element(1, text.encode()) for text in (name, "MCOS", kind))
    return element(14, element(6, struct.pack("<II", 17, 0)) + names + element(14, numbers))


def test_matlab_objects_are_refused_by_name_and_the_rest_is_read(tmp_path):
    file, kinds = tmp_path / "mixed.mat", {"title": "string", "when": "datetime", "T": "table"}
    savemat(file, {"x": [1.0, 2.0]})
    file.write_bytes(file.read_bytes() + b"".join(map(matlab_object, kinds, kinds.values())))
    with pytest.warns(UserWarning) as said:
        found = load(file)
    assert len(said) == 3 and list(found) == ["x"] and found["x"].tolist() == [1, 2]
    for name, kind in kinds.items():
        for fetch in (found.__getitem__, found.get):
            with pytest.raises(InputError, match=f"{name} holds a MATLAB {kind}"):
                fetch(name)


def test_handles_from_octave_are_refused_by_name(tmp_path):
    code = "clear s; s.f = @sin; s.n = 2; c = {1, @cos}; save('-text', 'kept', 's', 'c');"
    shared_octave().run(code, tmp_path)
    with pytest.warns(UserWarning):
        found = load(tmp_path / "kept")
    assert found == {"s": {"n": 2}}
    with pytest.raises(InputError, match=r"s\.f holds a function handle"):
        found["s"]["f"]
    with pytest.raises(InputError, match="c holds a function handle"):
        found["c"]


def test_a_line_of_full_width_separators_is_blank(tmp_path):
    (file := tmp_path / "table.csv").write_text("\uff0c\n1\uff0c2\n\uff0c\n3\uff0c4\n", "utf-8")
    assert load(file).tolist() == [[1, 2], [3, 4]]
