"""Equal values agree however they are written, in a table and in a graph alike."""

import csv
import json
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import autoalign
from autoalign.core.pairs import Pairs
from autoalign.core.text import fold
from autoalign.entities.entities import Entities
from autoalign.entities.fields import find_fields
from autoalign.entities.rules import Agreement
from autoalign.io.graphs import read_graph, read_input
from autoalign.settings import Settings
from graphs import pairs_of, turtle, write


def as_table(cells, heading="cell"):
    with open("t.csv", "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        csv.writer(file).writerows([("id", heading, "other"), *((row, cell, "x") for row, cell in enumerate(cells))])
    return Entities(read_input("t.csv", Settings()))


def as_graph(cells, heading="cell"):
    literals = (json.dumps(cell, ensure_ascii=False) for cell in cells)
    return Entities(read_graph(turtle("".join(f"a:e{row} a:{heading} {text} ." for row, text in enumerate(literals)))))


@pytest.fixture(params=[as_table, as_graph])
def column(request):
    return request.param


def agreement(source, target, hint="cell"):
    """For each row of the source and each of the target, whether they agree."""
    rows, columns = np.indices((source.size, target.size)).reshape(2, -1)
    return Agreement(hint, source, target).holds(Pairs(rows, columns)).reshape(source.size, -1).tolist()


def diagonal(size):
    return np.eye(size, dtype=bool).tolist()


DAYS = ["1994-03-25", "2004-10-02", "1951-12-07"]
PHONES = ["+49 30 1234567", "+1 415 555 0123", "+44 (0)20 7946 0958", "+39 06 6988 3145"]
ISBNS = ["978-0-306-40615-7", "9780804429573", "978-3-16-148410-0", "9780140449136"]
COUNTRIES = ["Germany", "United States", "Ivory Coast", "Russia", "South Korea", "Portugal"]
SAME_VALUES = [
    (DAYS, ["25-Mrz-94", "02-Okt-04", "07-Dez-51"]),
    (DAYS, ["Fri Mar 25 00:00:00 CET 1994", "Sat Oct  2 00:00:00 2004", "Fri Dec 07 00:00:00 +0000 1951"]),
    (["UK", "UAE", "Czech Republic", "Turkey"], ["GBR", "ARE", "CZE", "TUR"]),
    (["1 1/2 l", "5 ft 11 in", "1 h 30 min", "1.500 g"], ["1500 ml", "180 cm", "90 min", "1.5 kg"]),
    (["Milk 1/2 L", "Tea ¼ kg", "Cola 1.000 ml"], ["Milk 500 ml", "Tea 250g", "Cola 1 l"]),
    (["0378-5955", "2049-3630", "ISSN 2434-561X"], ["03785955", "20493630", "2434561x"]),
    (["Yes", "no"], ["TRUE", "FALSE"]),
    (["1.234", "2.5"], ["1,234", "2,5"]),
    (["1234", "1234567"], ["1,234", "1,234,567"]),
    (["12500", "850", "3200"], ["12.500", "850", "3.200"]),
    (["12500", "7125"], ["12.500", "7.125"]),
    (["-1234.5", "1500", "1234567"], ["−1 234,50", "1,5E+03", "1’234’567"]),
    (["-12.5", "-3.5", "12.5", "7", "1234567"], ["(12.50)", "3.5-", "１２．５", "$7", "12,34,567"]),
    (DAYS, ["25/03/1994", "02/10/2004", "7/12/1951"]),
    (DAYS, ["3/25/1994", "10/2/2004 12:00 AM", "12/7/1951"]),
    (DAYS, ["25.03.94", "02.10.04", "07.12.51"]),
    (DAYS, ["94-03-25", "04-10-02", "51-12-07"]),
    (DAYS, ["25-Mar-94", "Oct 2nd, 2004", "Friday, 7 December 1951"]),
    (DAYS, ["25. März 1994", "2. Okt. 2004", "Freitag, 7. Dezember 1951"]),
    (DAYS, ["25 mars 1994", "2 de octubre de 2004", "7 декабря 1951 г."]),
    (DAYS, ["1994年3月25日", "2004. október 2.", "19511207"]),
    (["1931-03-25", "2031-04-25"], ["25/03/31", "25/04/31"]),
    (["2024-02-01", "2024-03-04"], ["01/02/2024", "03/04/2024"]),
    (["2024-02-13T00:05:00", "2024-02-14T09:00:00Z"], ["2/13/2024 12:05 AM", "2024-02-14 10:00+01:00"]),
    (["500 ml", "1.5 l", "750ml", "500 g", "1 l"], ["0,5 L", "1500 ml", "75 cl", "0.5 kg", "1,000 mL"]),
    (["454 g", "355 ml", "90 min", "1.8 m"], ["1 lb", "12 fl. oz.", "1.5 h", "180 cm"]),
    (["Cola 500 ml", "Cola 1.5 l", "Cola 15 l"], ["COLA 0.5L", "Cola 1500ml", "Cola 15 litres"]),
    (PHONES, ["030 / 123 45 67", "(415) 555-0123", "020 7946 0958", "06 69883145"]),
    (PHONES, ["0049 30 1234567", "1-415-555-0123", "tel:+442079460958", "+390669883145"]),
    (["ann.lee@gmail.com", "bo@x.org", "cy@x.org"], ["AnnLee@googlemail.com", "Bo <BO@x.org>", "mailto:cy+news@x.org"]),
    (ISBNS, ["0-306-40615-2", "080442957X", "ISBN 3-16-148410-X", "140449132"]),
    (["036000291452", "4006381333931"], ["0 036000 291452", "4-006381-333931"]),
    (["DE89370400440532013000", "SW1A1AA"], ["DE89 3704 0044 0532 0130 00", "sw1a 1aa"]),
    (["10.1000/abc1", "example.org/a"], ["https://doi.org/10.1000/ABC1", "http://www.example.org/a/"]),
    (COUNTRIES[:2] + COUNTRIES[3:], ["DE", "US", "RU", "KR", "PT"]),
    (COUNTRIES[:2] + COUNTRIES[3:], ["DEU", "U.S.A.", "Russian Federation", "Korea, Republic of", "PRT"]),
    (["DE", "US", "CI", "RU", "PT"], ["Deutschland", "États-Unis", "Côte d'Ivoire", "Russland", "Portugal"]),
    (["red", "tea", "oak"], ["blue; red", "tea|milk", '["elm", "oak"]']),
    (["bo@x.org", "di@x.org"], ["al@x.org, bo@x.org", "cy@x.org,di@x.org"]),
]


@pytest.mark.parametrize(("plain", "written"), SAME_VALUES)
def test_each_value_agrees_with_its_other_spelling_and_with_no_other_value(column, plain, written):
    assert agreement(as_graph(plain), column(written)) == diagonal(len(plain))


@pytest.mark.parametrize(
    ("heading", "plain", "written"),
    [
        ("phone", ["+1 415 555 0123", "+49 30 1234567"], ["14155550123", "0301234567"]),
        ("weight_kg", ["2500 g", "1 kg"], ["2.5", "1"]),
        ("birthDate", ["1994-03-25", "2004-10-02"], ["34418", "38262"]),
        ("country", ["Germany", "Norway"], ["de", "Norwegen"]),
    ],
)
def test_a_heading_tells_what_bare_values_are(column, heading, plain, written):
    assert agreement(as_graph(plain), column(written, heading), "cell=" + heading) == diagonal(2)


@pytest.mark.parametrize(
    ("misread", "written"),
    [
        (["12.5"], ["12.500", "1.250.000"]),
        (["1234"], ["1,234", "2,5"]),
        (["2024-01-02"], ["01/02/2024", "13/02/2024"]),
        (["2024-01-02"], ["01.02.2024"]),
        (["Germany", "Canada", "India", "Gabon"], ["DE", "CA", "IN", "GA", "NY", "TX"]),
        (["John", "Oslo"], ["Smith, John", "Storgata 1, Oslo", "Lee, Ann"]),
        (["Tom"], ["Tom &amp; Jerry; Tom"]),
        (["TZ-500 ml"], ["TZ-0.5L"]),
    ],
)
def test_a_reading_that_the_column_rules_out_agrees_with_nothing(column, misread, written):
    assert not np.any(agreement(as_graph(misread), column(written)))


def test_thousands_beside_bare_numbers_are_the_likelier_reading(column):
    side = column(["12.500", "850"])
    assert side.readings(side.graph.attributes[0, 2]) == ["12500", "12.500"]
    assert side.graph.values[side.graph.attributes[0, 2]] == "12.500"


def test_a_typed_decimal_has_one_reading():
    typed = Entities(read_graph(turtle("a:e0 a:cell 12.500 .")))
    assert agreement(typed, as_graph(["12.5", "12500"])) == [[True, False]]


def test_an_iri_of_a_phone_or_a_mailbox_is_a_value():
    side = Entities(read_graph(turtle("a:e0 a:cell <tel:+49-30-1234567> . a:e1 a:cell <tel:+49-30-7654321> .")))
    assert side.linkable.sum() == 2
    assert agreement(side, as_graph(["030 1234567", "030 7654321"]))[:2] == diagonal(2)


def test_dates_are_as_far_apart_as_their_days():
    days = [date(1999, 12, 30), date(2000, 1, 2), date(2000, 2, 28), date(2000, 3, 1)]
    (field,) = find_fields(as_graph([f"{day:%d %B %Y}" for day in days]))
    assert field.is_date
    assert (np.diff(field.figures[:, 0]) * 365.25).round().tolist() == [3, 57, 2]


def test_a_size_is_not_another_size_rounded():
    (field,) = find_fields(as_graph(["1 l", "750 ml"]))
    assert field.form == "figure" and abs(np.diff(field.figures[:, 0])[0]) > field.figures[:, 1].max()


def test_coordinates_with_a_decimal_comma_are_places():
    comma, point = (
        find_fields(Entities(read_input(write("t.csv", text), Settings())))[0].figures
        for text in ("lat;lon\n59,913;10,752\n", "lat,lon\n59.913,10.752\n")
    )
    assert comma.tolist() == point.tolist()


def test_quantities_in_names_are_converted():
    assert fold("Syrup 0,5L") == fold("SYRUP 500 ML") == "syrup 500 ml"
    assert [fold(name) for name in ("3M", "F-150L", "5 km/h")] == ["3 m", "f 150 l", "5 km h"]


def test_german_months_link_when_they_must_agree():
    names = ["Kari Berg", "Ola Dahl", "Per Lund"]
    written = ["25. März 1994", "2. Oktober 2004", "7. Dezember 1951"]
    for file, days in (("s.csv", DAYS), ("t.csv", written)):
        rows = (f"{name[0]},{name},{day}\n" for name, day in zip(names, days, strict=True))
        write(file, "id,name,born\n" + "".join(rows))
    result = autoalign.align("s.csv", "t.csv", must_agree="born", encoder="none", threshold=0.01)
    assert pairs_of(result) == {(name[0], name[0]) for name in names}


PIECES = [*"0000 0 00 1 12 31 1994 e999 Mai kg ² ٣ X T".split(), "9" * 30, *"-/.,;:+ ()@['"]  # noqa: SIM905


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), min_size=1, max_size=9))
def test_no_value_breaks_the_reading(cells):
    for heading in ("cell", "phone", "date", "country", "size_kg"):
        side = as_graph([*cells, "0000-03-01", "01/03/0000", "1 March 0000", "0000-03-01T10:00Z"], heading)
        assert all(len(field.texts) == len(field.figures) == field.starts[-1] for field in find_fields(side))


@given(
    st.lists(st.sampled_from(["Ann", "ii", "V", "x", "Xavier", "two", "Twenty", "mix", "a"]), min_size=1, max_size=4)
)
def test_plain_words_fold_as_they_do_among_punctuation(words):
    assert fold(" ".join(words)) == fold(" ".join(words) + "!")


@pytest.mark.parametrize(("numbers", "is_code"), [(["276", "250", "840", "4"], True), (["276", "2", "3", "4"], False)])
def test_numbers_are_codes_of_countries_only_where_nearly_all_fit(column, numbers, is_code):
    assert agreement(column(numbers, "country"), column(["DE", "FR"], "country"), "country")[0][0] == is_code
