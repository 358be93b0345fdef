"""The units of datetime64 and timedelta64, the calendar, and dates written as text."""

import numpy as np

from jibe import primitives as p
from ops.numpy.encoded.conversions import _converted
from ops.numpy.encoded.encodings import _encoded, _family

_DAYS_IN_400_YEARS = 146097
_DAYS_FROM_MARCH_OF_YEAR_0 = 719468  # to 1970-01-01


def _nat():
    return np.int64(-(2**63))


def _unit_of(x):
    """It is "" for NumPy's generic unit, which a plain integer has too."""
    return "" if _family(x) == "plain" else p.layout(x.element).unit


def _time_type(family, unit):
    return np.dtype(family + "[" + unit + "]" if unit else family)


def _is_calendar_unit(unit):
    return unit in ("Y", "M")


def _fineness(unit):
    """How many there are in a week, or for years and months, in a year."""
    if _is_calendar_unit(unit):
        return 1 if unit == "Y" else 12
    count = 1
    steps = ("W", 1), ("D", 7), ("h", 24), ("m", 60), ("s", 60), ("ms", 1000), ("us", 1000)
    for name, step in (*steps, ("ns", 1000), ("ps", 1000), ("fs", 1000), ("as", 1000)):
        count *= step
        if name == unit:
            return count


def _finer_unit(first, second):
    if not first or not second:
        return first + second
    if _is_calendar_unit(first) != _is_calendar_unit(second):
        return second if _is_calendar_unit(first) else first
    return first if _fineness(first) > _fineness(second) else second


def _rescaled(ticks, source, target):
    old, new = _fineness(source), _fineness(target)
    if old // new >= 2**63 or new // old >= 2**63:
        p.refuse("the units {} and {} are too far apart for 64 bits", source, target)
    return ticks * (new // old) if new >= old else ticks // (old // new)


def _days_to_month(months):
    """Both count from 1970. Years start in March here, which puts a leap day last."""
    shifted = months + (1970 * 12 - 2)
    year, month = shifted // 12, shifted % 12
    leap_days = year // 4 - year // 100 + year // 400
    return 365 * year + leap_days + (153 * month + 2) // 5 - _DAYS_FROM_MARCH_OF_YEAR_0


def _month_of_day(days):
    quarter_days = 4 * (days + _DAYS_FROM_MARCH_OF_YEAR_0) + 3
    century = quarter_days // _DAYS_IN_400_YEARS
    quarter_days = quarter_days % _DAYS_IN_400_YEARS | 3
    year, day = 100 * century + quarter_days // 1461, quarter_days % 1461 // 4
    return 12 * year + (5 * day + 2) // 153 - (1970 * 12 - 2)


def _in_unit(ticks, family, source, target):
    if _is_calendar_unit(source) == _is_calendar_unit(target):
        changed = _rescaled(ticks, source, target)
    elif family == "timedelta64":
        p.refuse("a duration in {} has none in {}, since months differ in length", source, target)
    elif _is_calendar_unit(source):
        changed = _rescaled(_days_to_month(_rescaled(ticks, source, "M")), "D", target)
    else:
        changed = _rescaled(_month_of_day(_rescaled(ticks, source, "D")), "M", target)
    return ticks if ticks == _nat() else changed


def _ticks_in(x, unit):
    """The ticks of a time in that unit. Integers count as ticks already."""
    if _family(x) == "plain":
        return x if np.result_type(x) == np.int64 and not p.is_weak(x) else p.map(_as_ticks, x)
    if _unit_of(x) in ("", unit):
        return x.data
    if not unit:
        p.refuse("{} cannot be stored without its unit", x)
    return p.map(_in_unit, x.data, _family(x), _unit_of(x), unit)


def _as_ticks(number):
    """NaN, and whatever else does not fit, is NaT."""
    if np.result_type(number).kind != "f":
        return p.cast(number, np.int64)
    return p.cast(number, np.int64) if abs(number) < 2.0**63 else _nat()


def _refuse_date(text):
    p.refuse("a kernel reads dates written as 2024-02-29T13:45:30.25, or a start of that: {}", text)


def _digits_at(text, start, count, absent=0):
    """The number that starts there, after the separator that belongs before it."""
    codes = p.bytes_of(text)
    if len(codes) < start:
        return absent
    separator = p.bytes_of("    -  -  T  :  :  .")[start - 1]
    if len(codes) < start + count or (start and codes[start - 1] != separator):
        if start != 11 or codes[10] != 32 or len(codes) < 13:
            _refuse_date(text)
    number = 0
    for position in tuple(range(start, start + count)):
        if not 48 <= codes[position] <= 57:
            _refuse_date(text)
        number = 10 * number + codes[position] - 48
    return number


def _parsed_date(text):
    length = len(p.bytes_of(text))
    if not 4 <= length <= 29 or length == 20:
        _refuse_date(text)
    month, day = _digits_at(text, 5, 2, 1), _digits_at(text, 8, 2, 1)
    months = (_digits_at(text, 0, 4) - 1970) * 12 + month - 1
    days = _days_to_month(months) + day - 1
    hour, minute, second = _digits_at(text, 11, 2), _digits_at(text, 14, 2), _digits_at(text, 17, 2)
    if not 1 <= month <= 12 or _month_of_day(days) != months or hour > 23 or minute > 59:
        p.fail(ValueError, "a part of the date '{}' is out of range", text)
    if second > 59:
        p.fail(ValueError, "the seconds of the date '{}' are out of range", text)
    if length <= 7:
        return (months // 12, "Y") if length == 4 else (months, "M")
    parts_of_time = (length - 8) // 3 if length < 20 else length // 3 - 3
    unit = ("D", "h", "m", "s", "ms", "us", "ns")[parts_of_time]
    seconds = np.int64(((days * 24 + hour) * 60 + minute) * 60 + second)
    fraction = _digits_at(text, 20, length - 20) * 10 ** ((20 - length) % 3) if length > 20 else 0
    return _rescaled(seconds, "s", unit) + fraction, unit


def _parsed_time(text, family):
    text = p.constant(text, "a date's text")
    if text in ("NaT", "nat", "NAT", ""):
        return _encoded(_nat(), family)
    if family == "timedelta64":
        p.refuse("the only text that is a timedelta64 in a kernel is 'NaT'")
    ticks, unit = _parsed_date(text)
    return _encoded(np.int64(ticks), _time_type(family, unit).element)


def _time_from(family, value, unit):
    """What `np.datetime64(value, unit)` and `np.timedelta64(value, unit)` give."""
    unit = "" if unit is None else p.constant(unit, "a unit of time")
    if value is None:
        value = "NaT" if family == "datetime64" else 0
    if p.kind(value) in ("array", "tuple") or (p.kind(value) == "encoded" and value.ndim):
        p.refuse("np.{} takes one value; for {}, use astype", family, value)
    if p.kind(value) == "scalar":
        if np.result_type(value).kind not in "iu":
            p.refuse("np.{} takes an integer, not {}", family, value)
        if family == "datetime64" and not unit:
            raise ValueError("converting an integer to a datetime64 requires a unit")
    return _converted(value, _time_type(family, unit))


def _hash_of_time(time):
    """Equal times in different units agree, as each is counted in attoseconds, modulo 2**64."""
    unit, ticks = _unit_of(time), time.data
    if _is_calendar_unit(unit):
        unit = "D" if _family(time) == "datetime64" else "M"
        ticks = _ticks_in(time, unit)
    factor = 1 if unit in ("", "M") else _fineness("as") // _fineness(unit) % 2**64
    bits = p.cast(ticks, np.uint64) * np.uint64(factor)
    return int(p.cast(bits ^ bits >> 31, np.int64))


def _date_as_text(ticks, unit):
    if unit == "Y":
        return f"{ticks + 1970:04d}"
    months = _in_unit(ticks, "datetime64", unit, "M")
    text = f"{months // 12 + 1970:04d}-{months % 12 + 1:02d}"
    if unit == "M":
        return text
    text += f"-{_rescaled(ticks, unit, 'D') - _days_to_month(months) + 1:02d}"
    for part, mark, count in ("h", "T", 24), ("m", ":", 60), ("s", ":", 60):
        if _fineness(unit) >= _fineness(part):
            text += f"{mark}{_rescaled(ticks, unit, part) % count:02d}"
    for part, mark in ("ms", "."), ("us", ""), ("ns", ""), ("ps", ""):
        if _fineness(unit) >= _fineness(part):
            text += f"{mark}{_rescaled(ticks, unit, part) % 1000:03d}"
    return text


def _name_of_unit(unit):
    dates = ("Y", "years"), ("M", "months"), ("W", "weeks"), ("D", "days")
    for each, name in (*dates, ("h", "hours"), ("m", "minutes"), ("", "generic time units")):
        if each == unit:
            return name
    parts = ("ms", "milli"), ("us", "micro"), ("ns", "nano"), ("ps", "pico"), ("fs", "femto")
    for each, name in (*parts, ("as", "atto"), ("s", "")):
        if each == unit:
            return name + "seconds"


def _time_as_text(time):
    unit, ticks = _unit_of(time), time.data[()] if p.kind(time.data) == "array" else time.data
    if ticks == _nat() or (_family(time) == "datetime64" and not unit):
        return "NaT"
    if _family(time) == "datetime64":
        return _date_as_text(ticks, unit)
    return f"{ticks} {_name_of_unit(unit)}"
