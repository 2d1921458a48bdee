"""Things that agree in nearly everything and yet differ, and names that differ and yet mean the same."""

import random

import pytest

from graphs import word
from records import duplicates, f1_of, links, mistyped, part, people, same

ROWS = people(160)
TRUE, ALIKE = range(140), range(140, 160)


def links_with(change, of_source=lambda row: {}):
    """The last rows of the two tables are look-alikes, which differ as `change` says."""
    source = ROWS | {n: ROWS[n] | of_source(ROWS[n]) for n in ALIKE}
    return links(source, ROWS | {n: ROWS[n] | change(ROWS[n]) for n in ALIKE})


def test_twins_are_not_linked():
    rng = random.Random(1)
    assert links_with(lambda row: {"name": f"{word(rng)} {row['name'].split()[1]}"}) == same(TRUE)


def test_a_father_and_his_son_are_not_linked():
    found = links_with(
        lambda row: {"name": f"{row['name']} Jr.", "born": None}, lambda row: {"name": f"{row['name']} Sr."}
    )
    assert found == same(TRUE)


def test_namesakes_at_one_address_are_told_apart_by_their_years():
    assert links_with(lambda row: {"born": f"{int(row['born'][:4]) - 31}-03-17"}) == same(TRUE)


def test_gross_differences_are_errors_where_slight_ones_are_common_too():
    target = mistyped(ROWS, 0.3)
    target |= {n: ROWS[n] | {"born": f"{int(ROWS[n]['born'][:4]) - 31}-03-17"} for n in range(8)}
    assert links(ROWS, target) >= same(range(8))


@pytest.mark.parametrize(
    "written",
    [lambda lat, lon: {"latitude": lat, "longitude": lon}, lambda lat, lon: {"where": f"{lat}, {lon}"}],
    ids=["two columns", "one column"],
)
def test_distant_namesakes_are_not_linked(written):
    rng, source, target = random.Random(0), {}, {}
    for n, row in ROWS.items():
        lat, lon = round(rng.uniform(-60, 60), 4), round(rng.uniform(-170, 170), 4)
        source[n] = {"name": row["name"], "lat": lat, "lon": lon}
        there = (lat + rng.gauss(0, 0.01), lon + rng.gauss(0, 0.01)) if n in TRUE else (-lat, -lon)
        target[n] = {"name": row["name"]} | written(*(round(degrees, 4) for degrees in there))
    assert links(source, target) == same(TRUE)


def test_coordinates_inside_a_text_tell_namesakes_apart():
    """They are a little off, and just across a whole degree, so that their digits say nothing."""
    rng, source, target = random.Random(0), {}, {}
    for n in range(120):
        name, lat, lon = ROWS[n // 3]["name"], rng.randrange(-60, 60, 10), rng.randrange(-170, 170, 10)
        off = [rng.uniform(0.01, 0.05) for _ in range(4)]
        source[n] = {"name": name, "lat": round(lat - off[0], 4), "lon": round(lon - off[1], 4)}
        target[n] = {"record": f"{name} {lat + off[2]:.5f}, {lon + off[3]:.5f} open"}
    assert f1_of(source, target) > 0.97


def test_the_branches_of_a_chain_are_not_linked_for_their_name():
    chains = ["Burger Barn", "Corner Pharmacy", "Quick Fuel", "Daily Bread"]
    shops = {
        n: {"name": chains[n // 2 % 4] if n % 2 else row["name"], "street": row["street"], "town": row["town"]}
        for n, row in people(400).items()
    }
    assert len(links(part(shops, range(250)), part(shops, range(150, 400))) ^ same(range(150, 250))) <= 4


COPIES = ("Mill Lane Bakery", "Leeds", "44170"), ("Mill Lane Bakkery", "Leeds", "44170")
MOVED = ("Corner Books", "York", "23010"), ("The Corner Books", "York", "99580")


def shops(seed, count):
    rng = random.Random(seed)
    return [(f"{word(rng)} {word(rng)}", word(rng), str(rng.randrange(10**4, 10**5))) for _ in range(count)]


def as_table(rows):
    return {n: dict(zip(("name", "town", "phone"), row, strict=True)) for n, row in enumerate(rows)}


@pytest.mark.parametrize(
    "alike",
    [
        lambda one, other: [one, (other[0], *one[1:])],
        lambda one, other: [one, (one[0], *other[1:])],
        lambda one, other: [(f"{one[0]} TZ-{model}", *one[1:]) for model in (430, 431)],
    ],
    ids=["relatives", "namesakes", "models"],
)
def test_only_the_copies_are_duplicates_in_a_table_of_look_alikes(alike):
    others = [row for pair in zip(shops(1, 20), shops(2, 20), strict=True) for row in alike(*pair)]
    assert duplicates(as_table([*COPIES, *others, *shops(3, 60)])) == [[0, 1]]


def catalogue():
    """Series of products, whose models differ in their code and perhaps in their colour."""
    rng = random.Random(0)
    makers, colours = ([word(rng) for _ in range(count)] for count in (6, 5))
    rows = {}
    for series in range(90):
        maker, kind, about = (
            rng.choice(makers),
            f"{word(rng)} {word(rng)} {word(rng)}",
            " ".join(word(rng) for _ in range(6)),
        )
        for _ in range(1 + series % 3):
            name = f"{maker} {kind} {rng.choice(colours)} X{rng.randrange(1000, 9999)}"
            rows[len(rows)] = {"name": name, "maker": maker, "about": about}
    return rows


def test_sister_products_in_one_table_are_no_duplicates():
    rows = catalogue()
    copies = {}
    for key in range(0, len(rows), 6):
        name = rows[key]["name"]
        copies[key + 1000] = rows[key] | {"name": name[1:] if key % 4 else f"{name} on sale" if key % 24 else name}
    assert duplicates(rows | copies) == [[key - 1000, key] for key in copies]


def test_another_letter_in_a_model_number_is_no_typo():
    rng, rows = random.Random(0), {}
    for series in range(100):
        name, about = f"{word(rng)} {word(rng)} {rng.randrange(1000, 9999)}", " ".join(word(rng) for _ in range(8))
        for colour in ("BK", "SS") if series < 30 else ("BK",):
            rows[len(rows)] = {"name": name + colour, "about": about}
    copies = {key + 1000: rows[key] for key in range(100, 120)}
    assert duplicates(rows | copies) == [[key - 1000, key] for key in copies]


def test_a_shop_with_a_new_phone_is_a_duplicate_in_a_table_that_has_many():
    found = duplicates(as_table([*COPIES, *MOVED, *shops(1, 20) * 2, *shops(3, 60)]))
    assert found == [[0, 1], [2, 3], *([n, n + 20] for n in range(4, 24))]


NICKNAMES = {"William": "Bill", "Margaret": "Peggy", "Robert": "Bob", "Richard": "Dick", "Edward": "Ted"}


def initials(rng, n):
    given, family = word(rng), word(rng)
    return f"{given[0]}. {family}", f"{given} {family}", f"{'WJ'[n % 2]}{given[1:]} {family}"


def nickname(rng, n):
    (given, short), family = list(NICKNAMES.items())[n % 5], word(rng)
    return f"{short} {family}", f"{given} {family}", f"Hugh {family}"


def acronym(rng, n):
    words = [word(rng) for _ in range(4)]
    return "".join(part[0] for part in words), " ".join(words), f"{word(rng)} {word(rng)}"


def legal_form(rng, n):
    name = word(rng)
    return f"{name} AG", f"{name} Aktiengesellschaft", f"{name[:-2]}xy AG"


@pytest.mark.parametrize("variant", [initials, nickname, acronym, legal_form])
def test_a_name_is_linked_to_its_other_form_and_not_to_a_name_that_is_spelled_more_like_it(variant):
    rng = random.Random(0)
    source = {n: {"name": ROWS[n]["name"]} for n in range(10, 60)}
    target = dict(source)
    for n in range(10):
        source[n], target[n], target[100 + n] = ({"name": name} for name in variant(rng, n))
    assert links(source, target) == same(range(60))


def test_rows_with_nothing_but_a_common_value_are_no_duplicates():
    rows = as_table([*COPIES, *shops(3, 60)])
    rows |= {100 + n: {"name": None, "town": f"Town{'ABCDEFGHI'[n % 9]}", "phone": None} for n in range(42)}
    assert duplicates(rows) == [[0, 1]]


def test_a_column_of_long_numbers_with_spaces_is_read_in_good_time():
    """A pattern that backtracks would never end."""
    rows = {n: {"name": shop[0], "digits": f"{n}123456789 " * 12 + "x"} for n, shop in enumerate(shops(3, 20))}
    assert [0, 1] not in duplicates(rows)


def test_three_rows_of_a_table_of_one_column_are_duplicates():
    mails = [f"{name.replace(' ', '.')}{phone}@example.org" for name, _, phone in shops(3, 60)]
    assert duplicates({n: {"mail": mail} for n, mail in enumerate([mails[0], mails[0], *mails])}) == [[0, 1, 2]]
