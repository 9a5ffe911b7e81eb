"""English in the symbols that Kokoro was trained on."""

import re

from kspeech.audio.voices.kokoro.lexicon import Pronunciation, guessed, listed
from kspeech.audio.voices.pieces import PUNCTUATION


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


_SYMBOLS = _pairs(
    "AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:W AY:I EH:ɛ ER:ɜɹ ER0:əɹ EY:A IH:ɪ IY:i OW:O OY:Y UH:ʊ UW:u B:b CH:ʧ D:d DH:ð F:f "
    "G:ɡ HH:h JH:ʤ K:k L:l M:m N:n NG:ŋ P:p R:ɹ S:s SH:ʃ T:t TH:θ V:v W:w Y:j Z:z ZH:ʒ"
)
_VOWELS = "ɑæʌəɔWIɛɜAɪiOYʊu"
# Inside a phrase these words are said without stress.
_WEAK = _pairs(
    "a:ɐ an:ɐn and:ænd are:ɑɹ as:æz at:æt be:bi been:bɪn but:bˌʌt by:bI can:kæn could:kʊd for:fɔɹ from:fɹʌm had:hæd "
    "has:hæz have:hæv he:hi her:hɜɹ him:hˌɪm his:hɪz i:ˌI if:ɪf in:ɪn into:ˈɪntu is:ɪz it:ɪt its:ɪts it's:ɪts me:mˌi "
    "my:mI of:ʌv on:ˌɔn or:ɔɹ our:ˌWəɹ she:ʃi should:ʃˌʊd than:ðən that:ðæt the:ðə their:ðɛɹ them:ðˌɛm there:ðɛɹ "
    "they:ðA this:ðɪs to:tə us:ˌʌs was:wʌz we:wi were:wɜɹ will:wɪl with:wɪð would:wʊd you:ju your:jʊɹ"
)
_WEAK_BEFORE_A_VOWEL = {"the": "ði", "to": "tʊ"}
# Words with two readings: after a word that announces a noun, and elsewhere.
_AS_NOUN = _pairs("use:jˈus uses:jˈusᵻz lives:lˈIvz live:lˈIv excuse:ɪkskjˈus abuse:əbjˈus")
_ELSEWHERE = _pairs(
    "use:jˈuz uses:jˈuzᵻz lives:lˈɪvz live:lˈɪv excuse:ɪkskjˈuz abuse:əbjˈuz read:ɹˈid lead:lˈid wind:wˈɪnd "
    "winds:wˈɪndz wound:wˈund tears:tˈɪɹz korean:kəɹˈiən"
)
_ABBREVIATIONS = _pairs("Mr:mister Mrs:missus Ms:miz Dr:doctor Prof:professor Jr:junior Sr:senior Mt:mount vs:versus")
_ABBREVIATION = re.compile(rf"\b({'|'.join(_ABBREVIATIONS)})\b\.?")
_AS_VERB = _pairs("close:klˈOz wind:wˈInd")
_BEFORE_A_NOUN = _words("a an the my your his her its our their no any each every of for in common main")
_BEFORE_A_VERB = _words("to i we you they will would can could should must may might not don't please")
_BEFORE_A_PARTICIPLE = _words("have has had was were is are be been i've he she")
_NEVER_AFTER_AN_ARTICLE = _words("and or is are was to equals times over squared m")


def without_abbreviation_points(text: str) -> str:
    """They would be read as the end of a sentence. `U.S.` becomes `U S`, and `Dr.` becomes `doctor`."""
    text = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda letters: " ".join(letters[0].upper().split(".")), text)
    text = re.sub(r"\bSt\.(?= [A-Z])", "saint", text)
    return _ABBREVIATION.sub(lambda short: _ABBREVIATIONS[short[1]], text)


def english_symbols(text: str) -> str:
    """`text` has Latin letters, apostrophes, single spaces and marks only."""
    words = ["", *re.findall(rf"[A-Za-z']+|[{PUNCTUATION}]", text), ""]
    shouting = text.isupper() and len(text.split()) > 3
    said = [""]
    for place in range(len(words) - 2, 0, -1):
        before, word, after = words[place - 1 : place + 2]
        if word in PUNCTUATION:
            said.append(word)
        elif _is_spelled(before, word, after) and not (shouting and listed(word.lower())):
            said.append(f" {_spelled(word)}")
        else:
            said.append(f" {_word(before.lower(), word.lower(), said[-1].strip())}")
    return "".join(reversed(said)).strip()


def _is_spelled(before: str, word: str, after: str) -> bool:
    if word in ("a", "A"):
        in_a_sentence = before not in PUNCTUATION or (after.isupper() and len(after) == 1)
        names = after in PUNCTUATION or after in _NEVER_AFTER_AN_ARTICLE
        return names or (word == "A" and in_a_sentence and (not after.istitle() or len(after) == 1))
    stem = word.removesuffix("s").removesuffix("'")
    if not (stem.isupper() and len(stem) > 1):
        return not re.search("[aeiouy]", word.lower()) and not listed(word.lower())
    return stem in ("US", "AI", "IT", "AM", "WHO", "ID", "LA") or (len(stem) < 5 and not listed(stem.lower()))


def _spelled(word: str) -> str:
    plural = word.endswith("s") and not word.islower()
    letters = word.removesuffix("s") if plural else word
    names = ["ˈA" if letter == "a" else _symbols(listed(letter)[0]) for letter in letters.lower() if letter != "'"]
    return "".join(names[:-1]).replace("ˈ", "ˌ") + names[-1] + ("z" if plural else "")


def _word(before: str, word: str, symbols_after: str) -> str:
    if word in _WEAK and symbols_after not in PUNCTUATION:
        before_a_vowel = symbols_after.lstrip("ˈˌ")[0] in _VOWELS
        return _WEAK_BEFORE_A_VOWEL[word] if before_a_vowel and word in _WEAK_BEFORE_A_VOWEL else _WEAK[word]
    if word == "read" and before in _BEFORE_A_PARTICIPLE:
        return "ɹˈɛd"
    noun, verb = before in _BEFORE_A_NOUN, before in _BEFORE_A_VERB
    if known := (_AS_NOUN if noun else _AS_VERB if verb else {}).get(word) or _ELSEWHERE.get(word):
        return known
    readings = listed(word) or [guessed(word)]
    # In pairs such as REcord and reCORD, the noun has the stress first.
    by_stress = sorted(readings, key=_first_stress)
    if len(by_stress) > 1 and _first_stress(by_stress[0]) == 0 and _first_stress(by_stress[-1]) == 1 and (noun or verb):
        return _symbols(by_stress[0] if noun else by_stress[-1])
    return _symbols(readings[0])


def _first_stress(sounds: Pronunciation) -> int:
    return "".join(sound[-1] for sound in sounds if sound[-1].isdigit()).find("1")


def _symbols(sounds: Pronunciation) -> str:
    marks = {"1": "ˈ", "2": "ˌ"}
    symbols = "".join(marks.get(sound[-1], "") + (_SYMBOLS.get(sound) or _SYMBOLS[sound[:2]]) for sound in sounds)
    flapped = re.sub(rf"(?<=[{_VOWELS}ɹ])t(?=[{_VOWELS}])(?!ən)", "T", symbols)
    return re.sub("(?<=[ptkbdfvszʃʒʧʤT])ə(?=[ln]z?$)", "ᵊ", flapped).replace("ɹɹ", "ɹ")
