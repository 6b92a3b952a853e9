"""Days that people call by name."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


def _lunar(month: int, day: int, shift: int = 0) -> Callable[[int], date]:
    def find(year: int) -> date:
        from lunar_python import Lunar

        solar = Lunar.fromYmd(year, month, day).getSolar()
        return date(solar.getYear(), solar.getMonth(), solar.getDay()) + timedelta(shift)

    return find


def _qingming(year: int) -> date:
    from lunar_python import Lunar

    solar = Lunar.fromYmd(year, 3, 1).getJieQiTable()["清明"]
    return date(year, solar.getMonth(), solar.getDay())


def _thanksgiving(year: int) -> date:
    return date(year, 11, 1) + relativedelta(weekday=TH(4))


HOLIDAYS: dict[str, Callable[[int], date]] = {
    r"(?:chinese|lunar) new year|spring festival|农历新年|春节|过年|大年初1": _lunar(1, 1),
    "除夕夜?|大年30": _lunar(1, 1, -1),
    "lantern festival|元宵节?": _lunar(1, 15),
    "qingming(?: festival)?|清明节?": _qingming,
    "dragon boat festival|端午节?": _lunar(5, 5),
    "7夕节?": _lunar(7, 7),
    "mid[ -]autumn(?: festival)?|中秋节?": _lunar(8, 15),
    "new year'?s eve|跨年夜?": _fixed(12, 31),
    r"end of(?: the year| year|(?= \w+ year| \d{4}))|(?<![今明去\d])年[底末]|(?<=年)[底末]": _fixed(12, 31),
    "new year(?:'?s)?(?: day)?|元旦节?": _fixed(1, 1),
    "valentine'?s(?: day)?|情人节": _fixed(2, 14),
    "easter(?: sunday)?|复活节": easter,
    "(?:51)?劳动节": _fixed(5, 1),
    "国庆节?": _fixed(10, 1),
    "halloween": _fixed(10, 31),
    "thanksgiving(?: day)?|感恩节": _thanksgiving,
    "(?:christmas|xmas) eve|平安夜": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?|圣诞节?": _fixed(12, 25),
}
"""Patterns over a normalised phrase, where numerals are digits; longer names first."""
