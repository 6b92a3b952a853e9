from fractions import Fraction

import pytest

from deskhand.sdk import SkillError
from skills.calculate import executor

RESULTS = {
    "409.5": [
        "17.5% of 2340",
        "what is 17.5 percent of 2,340?",
        "2340的17.5%",
        "2340 * 17.5%",
        "2340的百分之十七点五是多少",
    ],
    "0.3": ["0.1 + 0.2", "0,1 + 0,2", "10% + 20%"],
    "220": [
        "200 + 10%",
        "increase 200 by 10%",
        "$200 with a 10% tip",
        "split 800 between 4 with a 10% tip",
        "200增加10%",
    ],
    "64": [
        "20% off 80",
        "80打八折",
        "2^6",
        "2**6",
        "8 squared",
        "4³",
        "two to the sixth power",
        "2的6次方",
        "2 to the power of 6",
    ],
    "12": [
        "a 15% tip on $80",
        "square root of 144",
        "根号144",
        "√144",
        "3 x 4",
        "3(1 + 3)",
        "half of 24",
        "two thirds of 18",
        "24的一半",
    ],
    "25": [
        "what percent of 80 is 20",
        "20 is what percent of 80",
        "percent change from 80 to 100",
        "20是80的百分之几",
    ],
    "480": ["三百二十乘以1.5", "multiply 320 by 1.5", "three hundred and twenty times one point five"],
    "24": [
        "split 96 dollars between 4 people",
        "96 divided by 4",
        "4!",
        "96除以4等于几",
        "subtract 6 from 30",
        "add 20 and 4",
    ],
    "4": [
        "average of 2, 4 and 6",
        "max(1,4,3)",
        "2、4和6的平均数",
        "14 mod 5",
        "14 % 5",
        "log(10000)",
        "round(3.5)",
        "2 1/2 + 1½",
    ],
    "1": ["1/3 * 3", "sin(90°)", "ln(e)", "cos 0", "007 - 6"],
    "-2": ["cube root of -8", "negative five plus three", "-2^2 + 2"],
    "1500": ["sum 1,200 and 300", "1.499,5 + 0,5", "1 000 + 500", "1.5k", "5000的三成", "七五折 2000"],
    "2.68": ["round 2.675 to 2 decimal places", "2.675保留两位小数"],
    "10": ["5 choose 2", "average of 5 10 15", "split $30 three ways"],
    "1250": ["average of 1,200 1,300"],
    "30": [
        "100 plus 20% tax split 4 ways",
        "100 plus 20% tip divided by 4",
        "3加12再乘2",
        "15 divided by 1/2",
    ],
    "0.333333333333333": ["1/3"],
    "1.4142135623731": ["sqrt(2)"],
    "1267650600228229401496703205376": ["2^100"],
    "12345678901234567890.13": ["12345678901234567890.12 + 0.01"],
}


@pytest.mark.parametrize("result", RESULTS)
def test_expressions_in_symbols_and_words(result):
    found = {text: executor.run({"expression": text}, None)["result"] for text in RESULTS[result]}
    assert found == dict.fromkeys(found, result)


def test_a_long_power_is_rounded_and_says_so():
    data = executor.run({"expression": "1000 * 1.0001^100000"}, None)
    assert not data["exact"]
    assert float(Fraction(data["result"])) == pytest.approx(1000 * 1.0001**100000)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("1/0", "zero"),
        ("9^9^9^9", "digits"),
        ("99999999!", "digits"),
        ("1e999999999", "digits"),
        ("sqrt(-4)", "real numbers"),
        ("tan(90 degrees)", "real numbers"),
        ("5 apples and some pears", "could not read"),
        ("2 3", "could not read"),
        ("sqrt(1, 2)", "could not read"),
        ("open('x')", "could not read"),
        ("(" * 900 + "1" + ")" * 900, "could not read"),
    ],
    ids=lambda value: value[:20],
)
def test_what_has_no_answer_is_refused(expression, reason):
    with pytest.raises(SkillError, match=reason):
        executor.run({"expression": expression}, None)


def test_in_the_sandbox(run):
    assert run("calculate", expression="17.5% of 2340").data["result"] == "409.5"
    assert run("calculate").error["field"] == "expression"
    assert run("calculate", expression="2 +").error["example"]
