"""From text to cells: separators, quotes and comments."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbench import LinkbenchError
from linkbench.io.cells import gather, split_quickly
from linkbench.io.delimited import split_rows
from tests.io.reading import read, spelled


@pytest.mark.parametrize(
    ("text", "expected", "skipped"),
    [
        ("# A survey, by us\na,b\nb,c\n", "a-b b-c", 1),
        ("#A survey,by us\na,b\nb,c\n", "a-b b-c", 1),
        ("#my graph\na b\nb c\n", "a-b b-c", 1),
        ("a,b\n# spring, second visit\nb,c\n", "a-b b-c", 1),
        ('a,b\n# a 5" nail\nb,"c"\n', "a-b b-c", 1),
        ("a,b\n# b,d\nb,c\n", "a-b b-c", 1),
        ("1 2\n#2 9\n%2 8\n2 3\n", "1-2 2-3", 2),
        ("a,b,1\n#note,on,weights\nb,c,2\n", "a-b b-c", 1),
        ("##format=1\n##by=us\n#from,to\na,b\n", "a-b", 2),
        ("a,b\n#c,d\n", "#c-d a-b", 0),
        ("#c,a\na,b\n", "#c-a a-b", 0),
        ("% cover,a,1\na,b,2\n", "% cover-a a-b", 0),
        ('a,b\n"#b",c\n"# a",c\n', "# a-c #b-c a-b", 0),
        ("source,target\n#b,c\na,b\n", "#b-c a-b", 0),
        (",#a,b,c\n#a,0,0,0\nb,1,0,0\nc,0,1,0\n", "b>#a c>b", 0),
    ],
)
def test_a_marked_row_is_a_comment_only_if_it_cannot_be_a_link(text, expected, skipped):
    network = read(text)
    assert spelled(network) == expected
    assert f"skipped {skipped} comment" in network.account or not skipped


def test_two_stray_quotation_marks_do_not_swallow_the_rows_between():
    with pytest.raises(LinkbenchError, match="line 1: a quotation mark"):
        read('a,"b\nb,c\nc,"d\n')


def test_lines_are_counted_past_a_cell_of_several():
    with pytest.raises(LinkbenchError, match="line 4: 'c' has only one end"):
        read('from,to,note\na,b,"one\ntwo"\nc,,\n')


PIECES = [*',,\t  \n\n"aé\xa0', "abcdefgh", "abcdefg", '"x y"']


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(", \t"))
def test_the_quick_split_agrees_with_the_csv_module(text, separator):
    def rows(cells):
        words = iter(cells.words[code].strip() for code in cells.codes)
        found = {
            at: [next(words) for _ in range(n)]
            for at, n in zip(cells.lines, cells.sizes, strict=True)
        }
        return {line: row for line, row in found.items() if any(row)}

    if quick := split_quickly(text, separator):
        assert rows(quick) == rows(gather(split_rows(text, separator)))
