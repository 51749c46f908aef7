"""Short forms: what is said for them, and whether their dot also ends the sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from face_behaviour.speech.text.english.dates import DAYS, MONTH, MONTHS, WEEKDAY
from face_behaviour.speech.text.english.rules import Match, Rule, any_of, follows, precedes, table

# These stand before a name.
_TITLES = table("""
    mr=mister, mrs=missus, ms=miz, dr=doctor, prof=professor, st=saint, mt=mount, ft=fort,
    gen=general, capt=captain, col=colonel, lt=lieutenant, sgt=sergeant, maj=major, adm=admiral,
    sen=senator, rep=representative, gov=governor, pres=president, rev=reverend, hon=honorable,
    fr=father, mme=madame, sra=señora
""")
# These stand before a number, and most are ordinary words anywhere else.
_LABELS = table("""
    no nr=number, nos=numbers, fig=figure, figs=figures, p pg=page, pp=pages, vol=volume,
    ch chap=chapter, sec sect=section, eq=equation, art=article, para=paragraph, ex=example,
    ext=extension, apt=apartment, rm=room, ste=suite, tel=telephone, c ca=circa, ver=version,
    est=established, op=opus, ref=reference, ep=episode, pt=part, rs=Rs, min=minimum, max=maximum,
    tab tbl=table, col=column
""")
# These lead on to something, so they never end a sentence.
_LINKS = table("""
    e.g eg=for example, i.e=that is, vs=versus, cf=compare, viz=namely, approx=approximately,
    incl=including, excl=excluding, esp=especially, w/=with, w/o=without
""")
# These may end one.
_OTHERS = table("""
    etc=et cetera, jr=junior, sr=senior, inc=incorporated, ltd=limited, corp=corporation,
    bros=brothers, dept=department, univ=university, govt=government, assn=association,
    ave=avenue, rd=road, blvd=boulevard, ln=lane, hwy=highway, misc=miscellaneous, avg=average,
    appt=appointment, qty=quantity, bldg=building, asst=assistant
""")
_NEED_NO_DOT = ("mr", "mrs", "dr", "prof", "st", "mt", "sgt", "capt")
_NEED_A_CAPITAL = ("art", "chap", "ex", "op", "sect", "tab", "bros", "ave", "ln")
_DOTTED_UNITS = r".*[\d¼-¾] ?(?:in|ft|yds?|mi|oz|lbs?|gal|qt|tb?sp|(?:sec|min|hr|yr|mo)s?|sq|cu|fl)"
# A capital letter after these is as likely to go on with a name.
_WITHIN_NAMES = r"(?:[^\W\d]\.)+[^\W\d]|Ph\.D|[BM]\.Sc|[JS]r|Inc|Corp|Co|Bros|Dept|v"
# A text's language is not known when it is cut, so the commonest of other languages are here too.
_FOREIGN_LINKS = ("bzw", "ggf", "evtl", "inkl", "vgl", "z", "z.B", "d.h", "p.ej")
_GERMAN_DATE = r"(?:am|vom|zum|de[mnr]) \d\d? (?:\w+uar|März|April|Mai|Ju[nl]i|August|\w+ber)"
_LETTERED = (
    "block|building|column|gate|grade|group|hepatitis|letter|option|plan|platform|point|room"
    r"|row|section|size|team|terminal|type|vitamin|wing|answer|part|chapter|an|\S*\d"
)
# A capital letter does not tell a new sentence from a name. These words are no names.
_OPENERS = frozenset(re.findall(r"\S+", """
    a about after again all also although an and another any anyway are as ask at be because before
    both bring but by bye call can check come could did do does each enjoy even every everyone
    finally first follow for from get give go good great have he hello her here his how however i
    if in is it its just keep let look make many maybe meanwhile most my never next nice no not
    nothing now of ok okay on once one only or other our people perhaps please remember see she
    should since so some sorry still stop such sure take tell thank thanks that the their then
    there these they this those though to today tomorrow try turn unfortunately use wait walk was
    we welcome well were what when where which while who why with would yes yesterday yet you your
"""))  # fmt: skip


def ends_sentence(before: Sequence[str], word: str, following: str) -> bool:
    """Whether the dot after a word is a full stop.

    Args:
        before: The sentence's last few words before it.
        word: Without its dot.
        following: The next word, with its punctuation.
    """
    key, previous = word.lower(), before[-1].lower() if before else ""
    following = following.lstrip("\"'“([*_")
    first = re.split(r"[^\w.]|\.$(?<!^.\.)", following)[0]  # an initial keeps its dot
    capital = first[:1].isupper()
    opens = capital and (first.lower() in _OPENERS or "n't" in following)
    if key in (*_LINKS, "mr", "mrs") or word in _FOREIGN_LINKS:
        return False
    if re.fullmatch(_GERMAN_DATE, f"{previous} {word} {first}"):
        return False
    if re.fullmatch(_DOTTED_UNITS, f"{previous} {key}") or previous in ("sq", "cu", "fl"):
        return capital
    if word == "Max" and before and before[-1].islower():  # the name
        return True
    is_label = key in _LABELS and word not in (*_NEED_A_CAPITAL, "C")
    if is_label and re.match(r"[#~$€£]?\d", following):  # No. 5, but not "I said no. 5 came."
        return word == "no" and bool(re.fullmatch(r"sa(id|ys?)|is|was|or|but|oh|\w+ed", previous))
    if re.fullmatch(rf"(?:.*[-–])?(?:{MONTH}|{WEEKDAY})", word):  # Jan. 5
        return word.endswith((*MONTHS, *DAYS)) or (capital and not re.match(MONTH, first))
    if key in _TITLES and (word.istitle() or key in (*_NEED_NO_DOT, "ms")):  # Dr. Lee
        return opens or (capital and _is_street(before, key))
    if re.fullmatch(r"(?:.*\d)?[ap]\.m", key):  # "At 5 p.m. Bob came" goes on.
        leads = len(before) < 3 and any(w in ("At", "By", "Around", "After") for w in before[:1])
        zone = re.fullmatch(rf"{WEEKDAY}|{MONTH}|[A-Z]{{2,4}}|Eastern|Central|Pacific", first)
        return capital and not leads and not zone
    if re.fullmatch("[A-HJ-Z]", word):  # an initial, or as in "plan B."
        return opens or (capital and bool(re.fullmatch(_LETTERED, previous)))
    if re.fullmatch(_WITHIN_NAMES, word):
        return opens
    is_short = (key in _OTHERS and word not in _NEED_A_CAPITAL) or key in ("al", "max", "usw")
    return not is_short or (capital and first not in ("NW", "NE", "SW", "SE"))


def _is_street(before: Sequence[str], key: str) -> bool:
    """Whether St. or Dr. closes an address, though a capital letter follows."""
    if key == "dr":
        return bool(re.search(r"\b\d+ (?:[A-Z]\w+ ?)+$", " ".join(before)))
    named = len(before) > 1 and re.fullmatch(r"[A-Z][a-z]+|\d+(?:st|nd|rd|th)", before[-1])
    return key == "st" and bool(named) and not re.fullmatch(rf"Mount|Mt|Port|{WEEKDAY}", before[-1])


def _title(match: Match) -> str:
    """St and Dr after a name are roads. An acronym such as MS, or a unit, is no title."""
    word, dot = match.groups()
    key, named = word.lower(), precedes(match, r"[A-Z]\w*")
    after_name = re.search(r"(?:\b[A-Z]\w+|\d\w\w)\s$", match.string[: match.start()])
    if key in ("st", "dr") and after_name and not named and not follows(match, "the"):
        return "street" if key == "st" else "drive"
    if word.isupper() and not (dot and named) and key not in ("mr", "mrs"):
        return match[0]
    if key in _NEED_NO_DOT or word == "Ms":
        return match[0] if word.islower() and follows(match, r"\d+") else _TITLES[key]
    is_title = dot and (key == "ms" or (named and word.istitle())) and not follows(match, r"\d+")
    return _TITLES[key] if is_title else match[0]


def _label(match: Match) -> str:
    """Most need their dot, and some are units if a number comes before them too."""
    key = match[1].lower()
    is_label = match[2] or key in ("pp", "vol", "ext", "apt") or match[1] in ("Fig", "Eq", "Ch")
    is_unit = key in ("min", "sec", "c", "p", "pt") and follows(match, r"\d+")
    return _LABELS[key] if is_label and not is_unit and match[1] not in "CP" else match[0]


def _anywhere(match: Match) -> str:
    """It stays as it is where it is a word or an acronym, as in Ave Maria and ESP."""
    word = match[1]
    is_other = word in _NEED_A_CAPITAL or precedes(match, "Maria")
    is_other |= word.isupper() and word not in ("ETC", "VS") and "." not in match[0]
    return match[0] if is_other else (_LINKS | _OTHERS)[word.lower()]


_ALONE = r"(?<![\w.'/@-])"
RULES: tuple[Rule, ...] = (
    (rf"{_ALONE}(?ai:({any_of(_LABELS)}))(\.?)(?=\s?[#$€£]?\d|\s[IVX]+\b)", _label),
    (rf"{_ALONE}(?ai:({any_of(_TITLES)}))(?![\w/@-]|\.[a-z])(\.?)", _title),
    (rf"{_ALONE}(?ai:({any_of(_LINKS | _OTHERS)}))(?![\w@-]|\.\w)\.?", _anywhere),
    (r"(?:(?<=\d)|(?<=\d\s))y/?o\b", "years old"),
    (r"\bCo\b(?=[.;])", "company"),
    (r"(?<=[a-z]\s)v\.(?=\s[A-Z])", "versus"),
    (r"\b(?:AD(?=\s\d)|(?<=\d\s)(?:AD|BCE?|CE)\b)", lambda m: ".".join(m[0])),
    (r"\bPh\.D\b", "P H D"),
)
