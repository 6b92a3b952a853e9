import pytest

from deskhand.sdk import SkillError
from skills.convert_units import executor

CASES = {
    ("5 miles", "km"): "8.04672",
    ("350 degrees fahrenheit", "celsius"): "176.6667",
    ("-40°C", "F"): "-40",
    ("98.6 degrees", "Celsius"): "37",
    ("零下10摄氏度", "华氏度"): "14",
    ("三斤", "克"): "1500",
    ("一斤二两", "克"): "600",
    ("两斤半", "千克"): "1.25",
    ("半斤", "两"): "5",
    ("5千米", "里"): "10",
    ("3亩", "平方米"): "2000",
    ("15 mu", "hectares"): "1",
    ("一米八", "厘米"): "180",
    ("a tablespoon", "teaspoons"): "3",
    ("quart", "cups"): "4",
    ("half a cup", "tbsp"): "8",
    ("1 1/2 cups", "ounces"): "12",
    ("three quarters of a cup", "tablespoons"): "12",
    ("2 cups of flour", "grams"): "250",
    ("440 g brown sugar", "cups"): "2",
    ("2 cups of broth", "pints"): "1",
    ("5 feet 10 inches", "cm"): "177.8",
    ("5'10\"", "cm"): "177.8",
    ("60 mph", "km per hour"): "96.56064",
    ("1,000 sq ft", "m²"): "92.90304",
    ("2 GB", "MB"): "2000",
    ("100 Mbps", "MB/s"): "12.5",
    ("30 mpg", "l/100km"): "7.840486",
    ("180 degrees", "radians"): "3.141593",
    ("Ten Pounds", "KG"): "4.5359237",
    ("3 kWh", "MJ"): "10.8",
    ("1 acre", "m2"): "4046.8564224",
    ("2000 calories", "kJ"): "8368",
    ("10k", "miles"): "6.213712",
    ("5 Nm", "ft-lb"): "3.687811",
    ("0,125 kg", "g"): "125",
    ("10,125 kg", "g"): "10125000",
    ("100 MBps", "Mbps"): "800",
    ("500 Cal", "kJ"): "2092",
    ("2 mt", "kg"): "2000",
    ("a year", "months"): "12",
}


def convert(quantity, to):
    return executor.run({"quantity": quantity, "to": to}, None)


def test_everyday_conversions():
    assert {case: convert(*case)["value"] for case in CASES} == CASES


def test_a_result_in_two_units():
    assert convert("177.8 cm", "feet and inches")["result"] == "5 feet 10 inches"
    assert convert("-70 in", "feet and inches")["result"] == "-5 feet 10 inches"


@pytest.mark.parametrize(
    ("quantity", "to", "reason"),
    [
        ("5 kg", "miles", "different things"),
        ("2 cups", "grams", "ingredient"),
        ("20 dollars", "euros", "Currencies"),
        ("-300 C", "K", "absolute zero"),
        ("12", "km", "missing"),
    ],
)
def test_what_cannot_be_converted_says_why(quantity, to, reason):
    with pytest.raises(SkillError, match=reason):
        convert(quantity, to)


def test_in_the_sandbox(run):
    assert run("convert_units", quantity="三斤", to="克").data["result"] == "1500 克"
    assert run("convert_units", quantity="5 miles").error["field"] == "to"
    assert run("convert_units", quantity="5 blorps", to="km").error["field"] == "quantity"
