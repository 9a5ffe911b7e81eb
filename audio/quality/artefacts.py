"""What Whisper writes when it hears no words: loops, and the sign-offs of the videos that it learned from."""

import re

from kspeech.audio.recognition import Heard
from kspeech.records import composed
from kspeech.spoken import letters_of

_LOOP = re.compile(r"(.{1,40}?)\1{3,}")
_SHORTEST_LOOP = 10
_SIGN_OFF = re.compile(
    "(?:시청|봐|들어)해?주셔서(?:감사|고맙)[가-힣]{1,3}|구독[과와]?좋아요|좋아요와?구독|다음(?:영상|시간)에서?(?:만나|뵙|봬)[가-힣]*"
    "|(?:mbc|kbs|sbs|ytn|jtbc)뉴스[가-힣]{2,4}입니다|한글자막|자막(?:제공|제작)|유료광고를포함"
    "|thank(?:s|you)(?:somuch)?for(?:watching|listening)|(?:please|likeand)subscribe|seeyou(?:inthe)?next(?:time|video)"
    "|subtitlesby|amaraorg"
)
# Ordinary words, too, so they count only as the whole transcript.
_WHOLE_SIGN_OFFS = ("감사합니다", "고맙습니다", "thankyou", "thanks", "you", "bye")


def recognizer_artefact(text: str, heard: Heard) -> str | None:
    """Why this transcript says nothing about the words of the clip, if that is so."""
    expected, letters = letters_of(composed(text)), letters_of(composed(heard.text))
    if not letters:
        return "no words: the recognizer heard nothing"
    loops = (loop for loop in _LOOP.finditer(letters) if len(loop[0]) >= _SHORTEST_LOOP and not loop[1].isdigit())
    if heard.looped or any(loop[1] * 3 not in expected for loop in loops):
        return "recognizer loop: Whisper repeated itself, as it does when it cannot follow a clip"
    sign_off = _SIGN_OFF.search(letters)
    if (sign_off and not _SIGN_OFF.search(expected)) or (letters in _WHOLE_SIGN_OFFS and letters not in expected):
        return "recognizer sign-off: Whisper wrote the stock phrase that it gives for silence or noise"
    return None
