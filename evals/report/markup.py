"""Tables as Markdown and LaTeX. Names and reasons are other people's text, so each format escapes them."""

from collections.abc import Iterable

from kspeech.evals.analysis.findings import Report
from kspeech.evals.report.figures import Figure
from kspeech.evals.report.table import Cell, Table
from kspeech.evals.report.words import MINUS, Words, one_line
from kspeech.files.markdown import markdown_grid, markdown_text

_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        MINUS: "$-$",
        "–": "--",
        "·": r"$\cdot$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "κ": r"$\kappa$",
        "τ": r"$\tau$",
        "\ufffd": "?",
    }
)
_ROWS_ON_A_PAGE = 36
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def markdown_report(report: Report, tables: Iterable[Table], figures: Iterable[Figure], words: Words) -> str:
    parts = [f"# {words.headline(report)}: {_markdown(', '.join(run.run for run in report.runs))}"]
    if report.caveats:
        lines = (f"- {_markdown(report.attributed(caveat))}" for caveat in report.caveats)
        parts += [f"## {words('section.caveats')}", "\n".join(lines)]
    for table in tables:
        parts += [f"## {_markdown(table.title)}", _markdown_table(table), _markdown(table.note)]
    parts += [f"![{_markdown(figure.title)}]({figure.path})" for figure in figures]
    return "\n\n".join([*parts, words("phrase.made", version=report.kspeech_version)]) + "\n"


def latex_table(table: Table) -> str:
    """A float that shrinks to the line's width, or one for each page that the table needs."""
    body = [
        " & ".join(r"\quad " * indented + _latex_cell(cell) for cell, indented in table.indented(number)) + r" \\"
        for number in range(len(table.rows))
    ]
    layout = "".join("r" if numeric else "l" for numeric in table.numeric)
    head = [
        rf"\begin{{tabular}}{{{layout}}}",
        r"\toprule",
        " & ".join(map(_latex, table.headings)) + r" \\",
        r"\midrule",
    ]
    lines, starts = ["% Packages: booktabs, graphicx; kotex for Hangul."], range(0, len(body), _ROWS_ON_A_PAGE)
    for part, start in enumerate(starts, 1):
        title = _latex(table.title) + f", {part}/{len(starts)}" * (len(starts) > 1)
        first = rf". {_latex(table.note)}\label{{tab:{table.name.replace('_', '-')}}}" * (part == 1)
        lines += [r"\begin{table}", r"\centering", rf"\caption{{{title}{first}}}", _SHRINK_TO_FIT, *head]
        lines += [*body[start : start + _ROWS_ON_A_PAGE], r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _markdown_table(table: Table) -> str:
    rows = (
        ["&emsp;" * indented + _markdown_cell(cell) for cell, indented in table.indented(number)]
        for number in range(len(table.rows))
    )
    return markdown_grid([one_line(heading) for heading in table.headings], rows, table.numeric)


def _markdown_cell(cell: Cell) -> str:
    text = f"**{_markdown(cell.text)}**" if cell.strong else _markdown(cell.text)
    return f"{text} {cell.detail}".rstrip()


def _latex_cell(cell: Cell) -> str:
    text = rf"\textbf{{{_latex(cell.text)}}}" if cell.strong else _latex(cell.text)
    return rf"{text} {{\scriptsize {_latex(cell.detail)}}}" if cell.detail else text


def _markdown(text: str) -> str:
    return markdown_text(one_line(text))


def _latex(text: str) -> str:
    return one_line(text).translate(_LATEX)
