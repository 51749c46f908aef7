"""Units of measure after a number: singular or plural, square, cubic and per."""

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

# After these words, a letter on a number is part of a name.
LABELS = (
    "apartment|apt|block|bus|class|figure|flat|form|gate|grade|model|number|platform|question|room"
    "|route|row|seat|section|size|step|suite|table|terminal|unit|iphone"
)

_PREFIXES = table("n=nano, μ u=micro, m=milli, c=centi, d=deci, k=kilo, M=mega, G=giga, T=tera")
# Each unit, its name, and the prefixes that it is met with. A star is the plural's s.
_METRIC = (
    ("m", "meter*", "nμmck"), ("g", "gram*", "nμmk"), ("s", "second*", "nμum"),
    ("l", "liter*", "μmcd"), ("L", "liter*", "μmcd"), ("Hz", "hertz", "kMGT"),
    ("V", "volt*", "mk"), ("A", "amp*", "μm"), ("Ah", "amp hour*", "m"), ("Ω", "ohm*", ""),
    ("W", "watt*", "mkMGT"), ("Wh", "watt hour*", "kMGT"), ("J", "joule*", "kM"),
    ("N", "newton*", "k"), ("Pa", "pascal*", "kMG"), ("cal", "calorie*", "k"),
    ("mol", "mole*", "m"), ("bps", "bit* per second", "kMG"), ("bit", "bit*", "kMG"),
)  # fmt: skip
UNITS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + name
    for symbol, name, prefixes in _METRIC
    for prefix in ("", *prefixes)
} | table("""
    in=inch*, ft=foot*, yd yds=yard*, mi=mile*, ha=hectare*, sqm=square meter*, kms=kilometer*,
    sqft=square foot*, oz=ounce*, lb lbs=pound*, kgs=kilogram*, mcg=microgram*, gal=gallon*,
    qt=quart*, tsp=teaspoon*, tbsp tbs=tablespoon*, sec secs=second*, min mins=minute*,
    msec=millisecond*, h hr hrs=hour*, wk wks=week*, mo mos=month*, yr yrs=year*,
    mph=mile* per hour, kph kmh kmph=kilometer* per hour, mpg=mile* per gallon, kt kts=knot*,
    rpm=revolution* per minute, bpm=beat* per minute, fps=frame* per second, rad=radian*,
    wpm=word* per minute, ppm=part* per million, psi=pound* per square inch, hp=horsepower,
    ° deg=degree*, °C=degree* Celsius, °F=degree* Fahrenheit, K °K=kelvin, dB=decibel*,
    hPa=hectopascal*, mbar=millibar*, atm=atmosphere*, mmHg=millimeter* of mercury,
    Nm N·m=newton meter*, kΩ=kilo ohm*, MΩ=mega ohm*, μF uF=microfarad*, px=pixel*,
    MP=megapixel*, KB kB=kilobyte*, Mb=megabit*, Gb=gigabit*, t=tonne*,
    MB=megabyte*, GB=gigabyte*, TB=terabyte*, PB=petabyte*,
    KiB=kibibyte*, MiB=mebibyte*, GiB=gibibyte*, pts=point*, pcs=piece*, ″ ′′=inch*, ′=foot*
""")
_IRREGULAR = table("foots=feet, inchs=inches, pennys=pence, reals=reais, kronas=kronor")
_IRREGULAR |= {"krones": "kroner"}
# In another letter case these are words or names, and the rest are still units, as in 5 KM.
_EXACT = ("in", "ms", "pa", "ah", "us", "ma", "mo", "mi", "ha", "mp", "nm", "cal", "gal", "hp")
_ANY_CASE = {s.lower(): name for s, name in UNITS.items() if s[1:] and s.lower() not in _EXACT}
_ANY_CASE |= {"mb": UNITS["MB"], "gb": UNITS["GB"]}
_SHAPES = table("2 sq=square, 3 cu=cubic, fl=fluid")
_COMPASS = table("N=north, S=south, E=east, W=west")
PERIODS = "second|minute|hour|day|night|week|month|year|person|head|mo|yr|hr|min|sec|wk"
_NO_NOUNS = (
    "and|are|back|between|but|for|from|had|has|have|into|left|per|she|that|they|was|were|which|will"
    "|with|would|you|ago|away|each|now|today|long|wide|tall|high|deep|daily|free|more|less"
)
_NOUN = rf"(?!(?:{_NO_NOUNS})\b)(?![a-z]+ed\b)[a-z]{{3,}}"
_BEFORE_SECONDS = (
    r"for|after|every|within|takes?|took|last\w+|wait|timeout;?|about|is|in|min|[hm]|of"
)

_SYMBOL = r"(?:°[CFKcf]?|[^\W\d_]+(?:·m)?|″|′′?)"
_UNIT = rf"(?:(sq|cu|fl)\.?\s?)?({_SYMBOL})(\^[23]\b|(?<=m)[23]\b)?"
_UNMISTAKABLE = any_of(("km", "cm", "kg", "mg", "ml", "mph", "kWh", "lbs", "°C", "°F", "m/s"))


def inflect(name: str, singular: bool) -> str:
    """A name from a table of units or currencies, in the singular or the plural."""
    return re.sub(
        r"([a-z]+)\*", lambda m: m[1] if singular else _IRREGULAR.get(f"{m[1]}s", f"{m[1]}s"), name
    )


def amount(written: str) -> str:
    """A number with a comma after its thousands, so that no later rule takes it for a year."""
    return re.sub(r"(?<![\d.])([12])(\d{3})(?!\d)", r"\1,\2", written)


def describes(match: Match) -> bool:
    """Whether a quantity stands between an article and its noun, as in "a 5 mm drill"."""
    if follows(match, "(?-i:an?|^An?)"):  # but not "vitamin A 5 mg"
        return True
    return precedes(match, _NOUN) and follows(match, "the|my|your|his|our|their|this")


def _name(shape: str | None, symbol: str, power: str | None, singular: bool) -> str:
    """A unit in words, or nothing if the symbol is none."""
    name = inflect(UNITS.get(symbol) or _ANY_CASE.get(symbol.lower(), ""), singular)
    if name and power and name.startswith("second"):
        return f"{name} {'squared' if '2' in power else 'cubed'}"
    shape = shape or (power and power[-1])
    return f"{_SHAPES[shape]} {name}" if name and shape else name


def _is_unit(match: Match) -> bool:
    """Whether a symbol that is also a word or a letter is a unit here."""
    number, gap, shape, symbol, power = match.groups()
    if shape or power or precedes(match, rf"/(?:{PERIODS}|{any_of(UNITS)})"):
        return True
    if symbol == "in":
        sized = precedes(match, r"\.|$|long|wide|tall|high|deep|thick|[x×]|by\s\d+")
        return sized or not gap or follows(match, r"ft\.?|feet|foot|[x×]|\d\sby")
    if symbol == "s" and not gap and re.fullmatch(rf"(?:.*{TO})?\d+0", number):  # or a decade
        return follows(match, _BEFORE_SECONDS) or (number == "10" and not precedes(match, "of"))
    if symbol in ("CL", "HR", "ML", "NS", "SEC"):  # or an acronym, as in "3 ML engineers"
        return not (gap and precedes(match, _NOUN))
    if symbol in ("A", "J", "K", "N", "Ah", "ha", "us", "t"):
        ends = not precedes(match, r"(?!(?:and|at|of|to|or|is|in|for)\b)[-.]?\w+")
        return (bool(gap) and ends and symbol != "us") or follows(match, r"\d\s?V[,/]?")
    is_initial = symbol.isupper() and precedes(match, r"\.\s?\w+|[A-Z\d]\w+\s(?i:st|street)")
    return bool(symbol[1:]) or not (is_initial or precedes(match, r"['&]\w+|-[a-z]+(?<!long)"))


def _quantity(match: Match) -> str:
    number, gap, shape, symbol, power = match.groups()
    is_one = re.fullmatch(r"1|\d/\d+", number) and not follows(match, rf"\d+|{TO}")
    name = _name(shape, symbol, power, bool(is_one) or gap == "-" or describes(match))
    if not name or not _is_unit(match) or (not symbol[1:] and follows(match, LABELS)):
        return match[0]
    return f"{amount(number)} {name}" + " per" * match.string.startswith("/", match.end())


def _per(match: Match) -> str:
    name = _name(match[1], match[2], match[3], singular=True)
    return f"per {name}" if name and match[2] not in ("in", "A", "us") else match[0]


def _without_number(match: Match) -> str:
    name = _name(match[1], match[2], match[3], singular=False)
    return name + " per" * match.string.startswith("/", match.end()) if name else match[0]


RULES: tuple[Rule, ...] = (
    (r"(?<=\d)°\s?([NSEW])\b", lambda m: f"° {_COMPASS[m[1]]}"),  # 51° N
    (r"(?<=\d)\s?(?:°|deg(?:rees?)?\b\.?)\s([CF])\b", r"°\1"),  # 20 deg C
    # it is 20 C
    (r"\b((?:is|it's|to|at|about|around|of|minus)\s\d{2,3})\s?([CF])\b(?!\.\s?[A-Z])", r"\1°\2"),
    (rf"{START}(\d)['′]\s?(\d\d?(?:\.\d)?)(?:″|′′|''|(?!\w))", r"\1 ft \2″"),  # 5'11
    (rf"{START}(\d+(?:h|hr|m|min))(\d\d?(?:m|min|s))(\d\d?s)?\b", r"\1 \2 \3"),  # 1h30m
    (rf"{START}(\d+)m(?=\s?\d\d?s\b)", r"\1min"),  # 5m 30s
    (r"(?<=\dh\s)(\d\d?)m\b", r"\1min"),  # 1h 30m
    (rf"{START}((?:{NUMBER}[{TO}/])?{NUMBER})([\s-]?){_UNIT}(?![\w^])", _quantity),
    (rf"(?<![\w/])(?<!per\s)(?={_UNMISTAKABLE}(?!\w)){_UNIT}", _without_number),
    # 30 days/year
    (rf"(\d\S*(?:\s[a-zA-Z_]+){{0,3}})(?<!\bper)/(?=(?:{PERIODS}|km|kg|m\^2)\b)", r"\1 per/"),
    (rf"\bper[\s/]{_UNIT}(?!\w)", _per),
    (r"(?<=per[\s/])(\w+)/(?=[a-z])", r"\1 per/"),  # the second of two, as in mg/kg/day
    (rf"\bper/{_UNIT}(?!\w)", _per),
)
