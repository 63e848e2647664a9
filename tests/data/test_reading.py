import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import lmteach as lt
from lmteach.data import cells

NAN = float("nan")
TABLE = pd.DataFrame(
    {"feed": ["soy bean", "maïs", "oats"], "Größe": [1234.5, NAN, -0.25], "n": [3, 40, 5]}
)
PLAIN = "feed,Größe,n\nsoy bean,1234.5,3\nmaïs,,40\noats,-0.25,5\n"
BODY = PLAIN.split("\n", 1)[1]
SAVED = {
    "plain": PLAIN,
    "old Mac": PLAIN.replace("\n", "\r"),
    "semicolons": "feed;Größe;n;\r\nsoy bean;1.234,5;3;\r\nmaïs;;40;\r\noats;-0,25;5;\r\n;;;\r\n",
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "quoted thousands": 'feed,Größe,n\nsoy bean,"1,234.5",3\nmaïs,NA,40\noats,−0.25,5\n',
    "tabs": PLAIN.replace(",", "\t"),
    "aligned by tabs": "feed\t\tGröße\tn\nsoy bean\t1234.5\t3\nmaïs\t\t.\t40\noats\t\t-0.25\t5\n",
    "title": "Trial 4, spring,\n,,\n" + PLAIN,
    "details": "Exported by,Ann\nRows,3\n\n" + PLAIN,
    "padded details": "Rows:,three,\nBy:,Ann,\n" + PLAIN,
    "comments": "# a, b, c\n#note\n" + PLAIN.replace("oats", "# refilled, 3, 4\noats"),
    "names in a comment": "# " + PLAIN,
    "units": "feed,Größe,n\n,(mm),(count)\n" + BODY,
    "groups": "what,measured,measured\n" + PLAIN,
    "footnotes": PLAIN + "\nSource: the farm,,\nAll weighed dry\n",
    "total": PLAIN + "Total,1234.25,48\n",
    "joined": PLAIN.replace("oats", "feed,Größe,n\noats"),
    "spreadsheet error": PLAIN.replace(",,", ",#DIV/0!,"),
    "two spaces": "feed  Größe  n\nsoy bean  1234,5  3\nmaïs  .  40\noats  -0,25  5\n",
    "fixed width": (
        "feed      Größe  n\nsoy bean 1234.5  3\nmaïs            40\noats      -0.25  5\n"
    ),
    "quoted words": '"feed" "Größe" "n"\n"soy bean" 1234.5 3\n"maïs" NA 40\n"oats" -0.25 5\n',
    "markdown": "|feed|Größe|n|\n|---|--:|---|\n|soy bean|1234.5|3|\n|maïs||40|\n|oats|-.25|5|\n",
    "two spellings of an accent": PLAIN.replace("ï", "i\u0308").replace("y b", "y\u00a0b"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "my data.csv").write_bytes(text.encode(saved_as))
        return lt.read_data(tmp_path / "my data.csv", **options)

    return read


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_table(read, form):
    pd.testing.assert_frame_equal(read(SAVED[form]), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "°C", "µg/L", "½", "€", "Œuf", "ÄÖÜ", "×10³"])
def test_short_western_files_keep_their_letters(read, encoding, name):
    assert list(read(f"{name};y\n1;2\n", encoding)) == [name, "y"]


def test_other_encodings_by_name(read):
    assert list(read("вес,рост\n1,2\n", "cp1251", encoding="cp1251")) == ["вес", "рост"]


@pytest.mark.parametrize(
    "text",
    ['"","x","y"\n"a",1,2\n"b",3,4\n', '"x","y"\n"a",1,2\n"b",3,4\n', "  x y\na 1 2\nb 3 4\n"],
)
def test_row_labels(read, text):
    assert read(text).to_dict("index") == {"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\n1,5\n2,25\n", {}, {"x": [1.5, 2.25]}),
        ("x y\n1,5 2,5\n3,5 4,5\n", {}, {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("x;y\n1.234;2,5\n", {}, {"x": [1234], "y": [2.5]}),
        ("x,y\n1.234,2\n", {}, {"x": [1.234], "y": [2]}),
        ("x;y\n1,234;2\n", {"decimal": ","}, {"x": [1.234], "y": [2]}),
        ("x;y\n1,234;2\n", {"decimal": "."}, {"x": [1234], "y": [2]}),
        ("1,2\n3,4\n", {"header": False}, {"x1": [1, 3], "x2": [2, 4]}),
        ("a,b\nx,y\n1,2\n3,4\n", {"header": 2}, {"x": [1, 3], "y": [2, 4]}),
        ("x,y\n1,2\n3\n4,5\n", {"skip": [3]}, {"x": [1, 4], "y": [2, 5]}),
        ("x,y\n1,2\n3\n4,5\n", {"fill": True}, {"x": [1, 3, 4], "y": [2, NAN, 5]}),
        ("x,note\n1,wet\n2\n3\n", {}, {"x": [1, 2, 3], "note": ["wet", NAN, NAN]}),
        ("x,y\n-999,2\n1,-999.0\n", {"missing": -999}, {"x": [NAN, 1], "y": [2, NAN]}),
        ("g,y\nNone,1\nNa,na\n", {}, {"g": ["None", "Na"], "y": [1, NAN]}),
        ("g,y\n#1,1\n#2,2\n", {}, {"g": ["#1", "#2"], "y": [1, 2]}),
        (
            "g,y\nPoor,1\nGood,9\nAverage,4\n",
            {},
            {"g": ["Poor", "Good", "Average"], "y": [1, 9, 4]},
        ),
        ("g,y\na,lost\nb,1\nc,2\n", {}, {"g": list("abc"), "y": ["lost", "1", "2"]}),
        (
            "p,c,t\n5%,$2,TRUE\n7.5%,-$3,FALSE\n",
            {},
            {"p": [5, 7.5], "c": [2, -3], "t": [True, False]},
        ),
        ("x,x,\n1,2,3\n", {}, {"x": [1], "x_2": [2], "column_3": [3]}),
        ("g,1990,2000,2010\na,4,2,7\n", {}, {"g": ["a"], "1990": [4], "2000": [2], "2010": [7]}),
        ("Title\ng,h\na,b\nc,d\n", {}, {"g": ["a", "c"], "h": ["b", "d"]}),
        ("who  y\nAnn Lee  1\nBo Ek  2\n", {}, {"who": ["Ann Lee", "Bo Ek"], "y": [1, 2]}),
        ("'x'\t'y'  'z'\n1 \t2\t3\n4\t5\t6\n", {}, {"x": [1, 4], "y": [2, 5], "z": [3, 6]}),
        ("x\ty\tz\n1\t\t3\n4\t5\t6\n", {}, {"x": [1, 4], "y": [NAN, 5], "z": [3, 6]}),
        ("# x y\n1 2\n3 4\n", {}, {"x": [1, 3], "y": [2, 4]}),
        ("g,y\na,1\nb,2\nc,\n", {}, {"g": list("abc"), "y": [1, 2, NAN]}),
    ],
)
def test_values(read, text, options, expected):
    pd.testing.assert_frame_equal(read(text, **options), pd.DataFrame(expected))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x;y\n1,234;2\n", "'1,234' on line 2 could be 1.234 or 1234.*decimal="),
        ("x;y\n1.234;2\n", "decimal="),
        ("1,2\n3,4\n", "header=False"),
        ("a,b\nx,y\n1,2\n3,4\n", "Lines 1 and 2.*header=2"),
        ("id,y\n1,2,5\n2,3,5\n", "Line 2 has 3 cells"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells.*fill=True"),
        ("x y z\n1 2 3\n40 5\n6 70 8\n", "Line 3 has 2 cells"),
        ('x,g\n1,"a\n2,b\n', "Line 2 has a quotation mark"),
        ("", "no table"),
        ("x,y\n", "no rows"),
    ],
)
def test_refusals_name_the_cause(read, text, words):
    with pytest.raises(lt.LmteachError, match=words):
        read(text)


def test_it_says_what_it_read(read, capsys):
    read("Trial\ng;y\nA;1,5\na;2\nb;?\nb;3\nc;\n", "utf-16")
    assert capsys.readouterr().out == (
        "Read 5 rows and 2 columns from my data.csv (semicolons, UTF-16).\nLeft out line 1.\n"
        "'g' has both 'A' and 'a', which count as different.\n"
        "Commas in numbers are decimal marks.\nTook '?' as missing.\n2 values are missing.\n"
    )
    read("x\n1\n2\n<3\n")
    assert "'x' is text, because line 4 holds '<3'" in capsys.readouterr().out


def test_workbook(tmp_path):
    book = Workbook()
    day = datetime.datetime(2020, 1, 2)
    for row in [
        ["Trial"],
        [],
        [None, "g", "y", "day"],
        [None, "a", 1.234, day],
        [None, None, 2, day],
    ]:
        book.active.append(row)
    book.active.merge_cells("B4:B5")
    book.create_sheet("empty")
    book.save(path := tmp_path / "book.xlsx")
    expected = {"g": ["a", "a"], "y": [1.234, 2], "day": ["2020-01-02"] * 2}
    assert lt.read_data(path).to_dict("list") == expected
    book.copy_worksheet(book.active).title = "again"
    book.save(path)
    with pytest.raises(lt.LmteachError, match=r"'Sheet' and 'again'.*sheet="):
        lt.read_data(path)
    assert lt.read_data(path, sheet="again", decimal=",").to_dict("list") == expected
    book.active["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(lt.LmteachError, match="5,000,000 cells"):
        lt.read_data(path, sheet="Sheet")


def test_files_that_cannot_be_read(tmp_path, read, monkeypatch):
    for name, words in [("old.xls", "CSV or xlsx"), ("broken.xlsx", "not a sound")]:
        (tmp_path / name).write_bytes(b"x")
        with pytest.raises(lt.LmteachError, match=words):
            lt.read_data(tmp_path / name)
    with pytest.raises(lt.LmteachError, match=r"no file.*broken\.xlsx"):
        lt.read_data(tmp_path / "absent.csv")
    monkeypatch.setattr(cells, "MOST_BYTES", 10)
    with pytest.raises(lt.LmteachError, match="limit"):
        read(PLAIN)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["\t.", "\t,", ";.", ";,", ",.", ",,", " .", " ,"]))
def test_what_pandas_writes_comes_back_exactly(tmp_path_factory, seed, marks):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rng.integers(2, 9), rng.integers(1, 4))) * 10.0 ** rng.integers(-9, 9)
    table = pd.DataFrame(values).add_prefix("v")
    path = tmp_path_factory.getbasetemp() / "written.txt"
    table.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    pd.testing.assert_frame_equal(lt.read_data(path), table, check_exact=True)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(alphabet='ab12,;. \t\n\n"#-', max_size=30))
def test_any_text_gives_a_table_or_a_refusal(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text, encoding="utf-8")
    try:
        assert lt.read_data(path).columns.is_unique
    except lt.LmteachError as refusal:
        assert "any.txt" in str(refusal)


@pytest.mark.parametrize("text", ["$a$,n\nx,1\ny,2\n", "a,n\n$1 to $5,1\ny,2\n"])
def test_dollars_in_names_and_cells_are_not_mathematics(tmp_path, text):
    (path := tmp_path / "prices.csv").write_text(text, encoding="utf-8")
    table = lt.read_data(path)
    pd.testing.assert_frame_equal(table, pd.read_csv(path))
    assert "mathjax_ignore" in table.head()._repr_html_()
