"""The common nouns of Korean texts that stand alone or before a particle, found by Kiwi in a process of its own.

Kiwi holds the interpreter for the seconds that it takes to load, which a build can spend on its audio instead.
"""

import json
import re
import signal
import subprocess
import sys
import threading
from functools import cache, lru_cache
from itertools import zip_longest

from kspeech.errors import KspeechError
from kspeech.korean.hangul import split_syllable
from kspeech.korean.morphemes import kiwi

_one_at_a_time = threading.Lock()


@cache
def analyser() -> subprocess.Popen[bytes]:
    """Call it early to have it ready. It ends when this process does."""
    return subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@lru_cache(maxsize=4096)
def free_nouns(text: str) -> list[str]:
    with _one_at_a_time:
        process = analyser()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps(text).encode() + b"\n")
            process.stdin.flush()
            nouns: list[str] = json.loads(process.stdout.readline())
        except BaseException as error:
            # After Ctrl-C in a notebook, too: the answer that is still due must not pass for the next text's.
            process.kill()
            analyser.cache_clear()
            if isinstance(error, OSError | ValueError):
                raise KspeechError("The analyser of Korean words stopped. Repeat the command.") from error
            raise
    return nouns


def _analysed(text: str) -> list[str]:
    tokens, nouns = kiwi().tokenize(text), []
    for token, following in zip_longest(tokens, tokens[1:]):
        # Kiwi takes what it does not know for a noun.
        if token.tag != "NNG" or token.oov or not re.fullmatch("[가-힣]+", token.form):
            continue
        if text[token.start : token.end] != token.form:
            continue
        if text[token.end : token.end + 1].isalpha():
            whole = following is not None and following.tag.startswith(("J", "VCP"))
        else:
            # The ㅅ of 아랫 joins it to the next word.
            whole = len(token.form) > 1 and split_syllable(token.form[-1])[2] != "ㅅ"
        if whole and not text[token.start - 1 : token.start].isalpha():
            nouns.append(token.form)
    return nouns


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _analysed("준비")
    for line in sys.stdin.buffer:
        print(json.dumps(_analysed(json.loads(line))), flush=True)
