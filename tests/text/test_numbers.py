import pytest

from dragoman.text.numbers import NumberKind, find_numbers, written_in


@pytest.mark.parametrize(
    ("text", "source", "target", "written"),
    [
        ("It weighs 1,500 kg.", "en", "de", ["1.500"]),
        ("It weighs 1.500 kg.", "en", "de", ["1,500"]),
        ("Es wiegt 1.500 kg.", "de", "en", ["1,500"]),
        ("Es wiegt 1,5 kg.", "de", "en", ["1.5"]),
        ("Der bor 2.200.112 mennesker.", "da", "en", ["2,200,112"]),
        ("It costs $2,499.99.", "en", "fr", ["2\u00a0499,99"]),
        ("Il coûte 2 499,99 €.", "fr", "en", ["2,499.99"]),
        ("It costs 2,499.99 francs.", "en", "de-CH", ["2'499.99"]),
        ("About 12,34,567 people came.", "en-IN", "de", ["1.234.567"]),
        ("Up 3.5% since 1999.", "en", "de", ["3,5", "1999"]),
        ("See sections 3.2, 3.4 and 4.10.", "en", "de", ["3.2", "3.4", "4.10"]),
        ("Install version 2.10 or Python 3.11 now.", "en", "de", ["2.10", "3.11"]),
        ("123 456 789", "en", "de", ["123 456 789"]),
        ("123 456 789", "fr", "en", ["123,456,789"]),
        ("2.3.", "en", "de", ["2.3"]),
        ("Take .5 mg or 1.234,5 mg.", "en", "de", ["0,5", "1.234,5"]),
        ("3.2 Safety", "en", "de", ["3.2"]),
        ("2.5 V is enough.", "en", "de", ["2,5"]),
        ("Order part AB-12.5 or v1.2.", "en", "de", ["12.5", "1.2"]),
        ("Connect to 192.168.100.200 by 10.30 a.m.", "en", "de", ["192.168.100.200", "10.30"]),
        ("Am 12.03.2024", "de", "en", ["12.03.2024"]),
    ],
)
def test_quantities_take_the_targets_format_and_codes_stay(text, source, target, written):
    found = [written_in(number, target).replace("’", "'") for number in find_numbers(text, source)]
    assert found == written


def test_a_number_that_could_be_either_is_unsure():
    assert find_numbers("As described in 4.2, it works.", "en")[0].kind is NumberKind.UNSURE


def test_a_documents_clause_numbers_are_codes():
    assert find_numbers("4.2", "en")[0].kind is NumberKind.QUANTITY
    assert find_numbers("4.2", "en", {"4.2"})[0].kind is NumberKind.CODE
