"""Text in files that people open in a spreadsheet."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(cell: str, mark: str = "'") -> str:
    """The cell, behind `mark` if a spreadsheet would run it as a formula."""
    return mark + cell if cell.startswith(_FORMULA_STARTS) else cell
