"""Sums of money, and numbers with a scale such as 10k."""

from __future__ import annotations

import re

from face_behaviour.speech.text.english.rules import (
    NUMBER,
    START,
    TO,
    Match,
    Rule,
    any_of,
    follows,
    precedes,
    table,
)
from face_behaviour.speech.text.english.units import LABELS, amount, describes, inflect

# A star is the plural's s. After the slash comes the hundredth part.
CURRENCIES = table("""
    $=dollar*/cent*, USD US$=U_S dollar*/cent*, € EUR=euro*/cent*, £ GBP=pound*/penny*,
    ¥ JPY JP¥=yen, CNY RMB CN¥=yuan, ₹ INR Rs Rs.=rupee*, ₩ KRW=won, ₽ RUB=ruble*, ¢=cent*,
    A$ AU$ AUD=Australian dollar*/cent*, C$ CA$ CAD=Canadian dollar*/cent*, CHF=Swiss franc*,
    NZ$ NZD=New Zealand dollar*/cent*, HK$ HKD=Hong Kong dollar*/cent*, R$ BRL=real*,
    S$ SGD=Singapore dollar*/cent*, MX$ MXN=Mexican peso*, ₱=peso*, ₺=lira, ₪ ILS=shekel*,
    ₫ VND=dong, ฿ THB=baht, ₴ UAH=hryvnia*, ₦ NGN=naira, ₿ BTC=bitcoin*, zł PLN=zloty*,
    SEK=Swedish krona*, NOK=Norwegian krone*, DKK=Danish krone*, kr=krone*,
    ZAR=rand, AED=dirham*
""")
_SCALES = table(
    "k K=thousand, m M mn MM mil mln=million, b B bn Bn BN bln=billion, T tn trn=trillion"
)
_CURRENCY = any_of(CURRENCIES)
_SUM = rf"(?:\d{{1,3}}(?:\.\d{{3}})*,\d\d(?!,?\d)|{NUMBER})"  # also with a decimal comma
_SCALE = rf"(?:\s?{any_of(_SCALES)}|[\s-](?i:thousand|[mb]illion|trillion|lakhs?|crores?))\b"
_SUMS = rf"(?:(?P<low>{_SUM})\s?{TO}\s?{_CURRENCY}?)?(?P<sum>{_SUM})(?P<scale>{_SCALE})?"
_COUNTED = "people|users|views|followers|subscribers|downloads|copies|visitors|residents|years"


def _money(match: Match) -> str:
    name, _, hundredth = CURRENCIES[match["currency"]].partition("/")
    if match["currency"] == "USD":  # "100 USD" is read as plain dollars
        name = name.removeprefix("U_S ")
    written, scale = match["sum"], (match["scale"] or "").strip("- \n")
    if re.search(r",\d\d$", written):
        written = written.replace(".", "").replace(",", ".")
    whole, _, fraction = written.partition(".")
    singular = describes(match)
    per = " per" * precedes(match, r"/[a-zA-Z]+\d?")
    if match["low"] or scale or len(fraction) != 2 or not hundredth:
        low = f"{amount(match['low'])} to" if match["low"] else ""
        unit = inflect(name, singular or (written == "1" and not scale))
        return f"{low} {amount(written)} {_SCALES.get(scale, scale)} {unit}{per}"
    parts = ((whole.lstrip("0"), name), (fraction.lstrip("0"), hundredth))
    said = [f"{amount(n)} {inflect(unit, singular or n == '1')}" for n, unit in parts if n]
    return (" ".join(said) or f"0 {inflect(name, False)}") + per


def _scaled(match: Match) -> str:
    """A letter after a number is often part of a name, as in 4K, 401k, 3M and flat 4B."""
    number, scale = match.groups()
    counts = precedes(match, _COUNTED)
    is_name = match[0] in ("4K", "8K", "4k", "401k", "3M") or (scale == "K" and follows(match, "a"))
    is_name |= bool(re.fullmatch(r"\d{4}K", match[0]))  # the colour of a light
    if is_name or scale in ("m", "b", "T", "MM"):
        is_scale = counts
    else:
        is_scale = scale != "B" or "." in number or counts or precedes(match, "[a-z]{3,}s")
    return f"{number} {_SCALES[scale]}" if is_scale and not follows(match, LABELS) else match[0]


def _coins(match: Match) -> str:
    name = inflect("penny*" if match[2] == "p" else "cent*", match[1] == "1")
    return match[0] if follows(match, LABELS) else f"{match[1]} {name}"


RULES: tuple[Rule, ...] = (
    (rf"(?<!\w)(?P<currency>{_CURRENCY})\s?{_SUMS}(?:\s(?:dollars|euros|USD)\b)?", _money),
    (rf"{START}{_SUMS}\s?(?P<currency>{_CURRENCY})(?!\w)", _money),
    (rf"{START}({NUMBER})({any_of(_SCALES)})\b", _scaled),
    (rf"{START}(\d\d?(?=p)|\d\d)([pc])\b", _coins),
)
