import re
from fractions import Fraction
from typing import Any

from deskhand.sdk import Context, Json, SkillError
from deskhand.sdk.numbers import decimal_text

from .registry import UNITS
from .vocabulary import take_ingredient, terms, unit

_DIGITS = 7
_OTHER_SCALE = {UNITS.degC: UNITS.degF, UNITS.degF: UNITS.degC}
_ECONOMY = ("liter / kilometer", "kilometer / liter")


def run(args: Json, ctx: Context) -> Json:
    quantity, ingredient, density = take_ingredient(args["quantity"].strip())
    wanted, other_ingredient, other_density = take_ingredient(args["to"].strip(" ?？。"))
    ingredient, density = (ingredient, density) if ingredient else (other_ingredient, other_density)
    *larger, smallest = re.split(r" and |和", wanted, maxsplit=1)
    target = unit(smallest, "to")
    given = terms(quantity)
    converted = [_convert(amount, written, smallest, target, density) for amount, written in given]
    value = sum((part for part, _ in converted), Fraction(0))
    exact = all(sure for _, sure in converted)
    number, whole = _rounded(value, exact)
    result = _joined(number, smallest)
    if larger:
        size, _ = _convert(Fraction(1), larger[0], smallest, target, None)
        count, rest = divmod(abs(value), size)
        result = (
            "-" * (value < 0)
            + f"{_joined(str(count), larger[0])} {_joined(_rounded(rest, exact)[0], smallest)}"
        )
    source = " ".join(_joined(decimal_text(amount, True, _DIGITS)[0], written) for amount, written in given)
    source += f" ({ingredient})" if ingredient else ""
    return {"source": source, "result": result, "value": number, "unit": smallest, "exact": whole}


def _rounded(value: Fraction, exact: bool) -> tuple[str, bool]:
    number, whole = decimal_text(value, exact, _DIGITS if exact else 4)
    # An exact value with dozens of digits comes from a constant such as pi.
    return (
        (number, whole)
        if len(number.partition(".")[2].lstrip("0")) <= 10
        else decimal_text(value, False, _DIGITS)
    )


def _joined(number: str, written: str) -> str:
    return f"{number} {written}".replace("hundred_km", "100 km")


def _convert(amount: Fraction, written: str, wanted: str, target: Any, density: Any) -> tuple[Fraction, bool]:
    """The amount in the target unit, and whether that rests on definitions alone."""
    source = unit(written, "quantity")
    if source == UNITS.kelvin and target.is_compatible_with("meter"):  # a 10k run
        source = UNITS.kilometer
    # Beside kilojoules, calories are those of food.
    if written.lower().startswith(("calorie", "卡路里")) and target == UNITS.kilojoule:
        source = UNITS.kilocalorie
    elif wanted.lower().startswith(("calorie", "卡路里")) and source == UNITS.kilojoule:
        target = UNITS.kilocalorie
    if source == UNITS.degree and target in _OTHER_SCALE:
        source = _OTHER_SCALE[target]
    # Beside a volume, an ounce is a fluid ounce.
    if density is None and {source, target} != {UNITS.ounce}:
        if source == UNITS.ounce and target.is_compatible_with("liter"):
            source = UNITS.fluid_ounce
        elif target == UNITS.ounce and source.is_compatible_with("liter"):
            target = UNITS.fluid_ounce
    quantity = UNITS.Quantity(amount, source)
    if source.is_compatible_with(target):
        if source.is_compatible_with("kelvin") and quantity.m_as("kelvin") < 0:
            raise SkillError("invalid_argument", "That is colder than absolute zero.", "quantity")
        return Fraction(quantity.m_as(target)), True

    def between(*kinds: str) -> bool:
        return {source.dimensionality, target.dimensionality} == {
            UNITS.Unit(kind).dimensionality for kind in kinds
        }

    if between("gram", "liter") and density is not None:
        other = quantity * density if source.is_compatible_with("liter") else quantity / density
        return Fraction(other.m_as(target)), False
    if between(*_ECONOMY) and amount:
        return Fraction((1 / quantity).m_as(target)), True
    hint = " Name the ingredient, as in “2 cups of flour”." if between("gram", "liter") else ""
    message = f"“{written}” and “{wanted}” measure different things.{hint}"
    raise SkillError("invalid_argument", message, "quantity" if hint else "to", "a unit of the same kind")
