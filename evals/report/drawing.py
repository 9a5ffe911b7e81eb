"""Just enough SVG for the report's figures. They need no script, style sheet or font file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Literal

from rich.cells import cell_len

from kspeech.evals.report.words import number, one_line

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#a8508a"
INK, MUTED, RULE, BAND = "#1d2530", "#5f6b7a", "#d9dee5", "#f5f7f9"

_FONTS = "'Helvetica Neue', Arial, 'Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans CJK KR', sans-serif"
_CELL_WIDTH = 0.56
"""Of a Latin letter on average, in font sizes. Hangul takes two."""

Anchor = Literal["start", "middle", "end"]
Shape = Literal["circle", "diamond", "square", "tick"]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    left: float
    right: float
    step: float

    def __call__(self, value: float) -> float:
        return self.left + (value - self.low) / (self.high - self.low) * (self.right - self.left)

    @property
    def ticks(self) -> list[float]:
        return [self.low + self.step * place for place in range(round((self.high - self.low) / self.step) + 1)]


def scale_around_zero(values: Iterable[float], left: float, right: float, most_steps: int) -> Scale:
    ends = [0, *values]
    step = next((step for step in (2, 5, 10, 20, 25, 50) if max(ends) - min(ends) <= step * (most_steps - 1)), 100)
    low, high = math.floor(min(ends) / step) * step, math.ceil(max(ends) / step) * step
    return Scale(low, max(high, low + step), left, right, step)


def text_width(text: str, size: float = 13) -> float:
    return cell_len(text) * size * _CELL_WIDTH


class Drawing:
    def __init__(self, title: str, width: float, height: float) -> None:
        self._title, self._width, self._height = title, max(width, text_width(title, 15) + 40), height
        self._shapes: list[str] = []
        self.box(0, 0, self._width, height, "#fff")
        self.text(16, 22, title, size=15, bold=True)

    def svg(self) -> str:
        size = f'width="{self._width:.0f}" height="{self._height:.0f}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self._width:.0f} {self._height:.0f}" '
            f'role="img" font-family="{_FONTS}"><title>{escape(one_line(self._title))}</title>\n'
            + "\n".join(self._shapes)
            + "\n</svg>\n"
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: Anchor = "start",
        *,
        size: float = 13,
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """Centred on `y`."""
        weight = ' font-weight="bold"' * bold
        place = f'x="{x:.1f}" y="{y + size * 0.35:.1f}" text-anchor="{anchor}"'
        self._shapes.append(f'<text {place} font-size="{size}" fill="{colour}"{weight}>{escape(one_line(text))}</text>')

    def line(self, start: tuple[float, float], end: tuple[float, float], colour: str, width: float = 1) -> None:
        path = f"M{start[0]:.1f} {start[1]:.1f}L{end[0]:.1f} {end[1]:.1f}"
        self._shapes.append(f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/>')

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        place = f'x="{min(x, x + width):.1f}" y="{y:.1f}" width="{abs(width):.1f}" height="{height:.1f}"'
        self._shapes.append(f'<rect {place} fill="{colour}"/>')

    def whisker(self, left: float, right: float, y: float, colour: str) -> None:
        path = f"M{left:.1f} {y - 3:.1f}v6m0 -3H{right:.1f}m0 -3v6"
        self._shapes.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.3"/>')

    def marker(self, x: float, y: float, shape: Shape, colour: str, *, filled: bool = True) -> None:
        outline = {
            "circle": "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0 -11 0z",
            "diamond": "m0 -6.5l6.5 6.5l-6.5 6.5l-6.5 -6.5z",
            "square": "m-4.5 -4.5h9v9h-9z",
            "tick": "m-0.3 -9h0.6v18h-0.6z",
        }[shape]
        paint = f'fill="{colour if filled else "#fff"}" stroke="{colour}" stroke-width="1.3"'
        self._shapes.append(f'<path d="M{x:.1f} {y:.1f}{outline}" {paint}/>')

    def legend(self, y: float, entries: Iterable[tuple[Shape, str, str]], notes: Iterable[str] = ()) -> None:
        x = 22.0
        for shape, colour, label in entries:
            self.marker(x, y, shape, colour)
            self.text(x + 12, y, label, size=12, colour=MUTED)
            x += text_width(label, 12) + 38
        self.text(x, y, " · ".join(notes), size=12, colour=MUTED)

    def axis(self, scale: Scale, top: float, bottom: float, label: str) -> None:
        """Upright grid lines with their values beneath; 0 stands out where the scale crosses it."""
        for tick in scale.ticks:
            self.line((scale(tick), top), (scale(tick), bottom), MUTED if tick == 0 else RULE)
            self.text(scale(tick), bottom + 12, number(tick, 0), "middle", size=11, colour=MUTED)
        self.text((scale.left + scale.right) / 2, bottom + 32, label, "middle", size=12, colour=MUTED)


def tint(colour: str, strength: float) -> str:
    """From white at 0 to the colour at 1."""
    channels = (int(colour[place : place + 2], 16) for place in (1, 3, 5))
    return "#" + "".join(f"{round(255 + (channel - 255) * strength):02x}" for channel in channels)
