"""Korean read aloud: every rule in order of precedence, and the particles that follow a new last syllable."""

from kspeech.spoken.korean import calendar, codes, hanja, labels, latin, maths, quantities, symbols
from kspeech.spoken.scan import Grammar, Scan
from kspeech.text.korean.hangul import is_syllable
from kspeech.text.korean.particles import refitted_particle

_GRAMMAR = Grammar(
    r"""[^가-힣 \n.,?!;'"“”‘’…·「」『』《》〈〉【】〔〕)\]—―]|\.(?=[A-Za-z0-9])|!(?==)""",
    [
        *calendar.RULES,
        *codes.RULES,
        *hanja.RULES,
        *labels.RULES,
        *maths.RULES,
        *latin.DIGIT_RULES,
        *quantities.RULES,
        *latin.RULES,
        *symbols.RULES,
    ],
)
_CLOSERS = ")]'\"’”」』〉》"


class _KoreanScan(Scan):
    def after_reading(self, text: str, end: int, *, changed: bool) -> int:
        if changed and self.parts and is_syllable(last := self.parts[-1][-1]):
            closers = text[end : end + 3]
            closers = closers[: len(closers) - len(closers.lstrip(_CLOSERS))]
            particle, particle_end = refitted_particle(last, text, end + len(closers))
            if particle:
                self.parts.append(closers + particle)
                return particle_end
        return end


def read_aloud(text: str, flags: list[str]) -> str:
    return _KoreanScan(_GRAMMAR, flags).read(text)
