"""Stand-ins for the characters that XML cannot hold and that no font draws."""

_CONTROL_PICTURES = 0x2400  # Unicode's visible symbols for the control characters
_STAND_INS = {
    **{code: _CONTROL_PICTURES + code for code in range(32) if chr(code) not in "\t\n\r"},
    **dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD),
}


def xml_safe(text: str) -> str:
    r"""Return the text with a visible symbol for each character that XML forbids.

    >>> xml_safe("bell\x07")
    'bell␇'
    """
    return text if text.isprintable() else text.translate(_STAND_INS)
