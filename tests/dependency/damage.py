"""Tables with a few bytes cut or replaced by the things that trouble a reader of series."""

from hypothesis import strategies as st

PIECES = [
    *(b"", b",", b",,", b";", b'"', b"\n", b" ", b"#", b"\xff", b"-", b"0", b"NA", b"inf"),
    *(b"1e308", b"1e-320", b"2024-01-09", b"1/2/24", b"Total", b"Close", b"time", b"subject"),
]


@st.composite
def damaged(draw, tables):
    data = bytearray(draw(st.sampled_from(tables)))
    for piece in draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4)):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.sampled_from([0, 1, 9, 999]))] = piece
    return bytes(data)
