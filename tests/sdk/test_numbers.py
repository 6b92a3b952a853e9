import pytest

from deskhand.sdk.numbers import to_digits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("twenty-five and one hundred and five", "25 and 105"),
        ("two million three hundred thousand and six", "2300006"),
        ("1.5 million, a thousand, someone", "1500000, 1000, someone"),
        ("twenty two point zero five", "22.05"),
        ("five thirty", "5 30"),
        ("三百二十加十五", "320加15"),
        ("三万五 一百零五 一万两千 一千零十", "35000 105 12000 1010"),
        ("一亿二千万 3万 1.5亿 两万亿", "120000000 30000 150000000 2000000000000"),
        ("两斤二两", "2斤2两"),
        ("三点一四 一点五万", "3.14 15000"),
    ],
)
def test_numbers_in_words_become_digits(text, expected):
    assert to_digits(text, decimal_point=True) == expected


@pytest.mark.parametrize("text", ["两三千", "一两百", "二三十万", "十五六", "三四天", "一万两三千"])
def test_a_rough_range_stays_in_words(text):
    assert to_digits(text) == text


def test_digits_that_are_read_one_by_one_are_no_range():
    assert to_digits("二〇二三 一九八九 五一 一点二三万", decimal_point=True) == "2023 1989 51 12300"
