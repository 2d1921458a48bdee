"""Other forms of one name, and the names of siblings."""

import numpy as np
import pytest

from autoalign.core.text import fold
from autoalign.core.tokenised import Tokenised
from autoalign.entities.variants import Markers, Variant, Variants

VARIANTS = {
    Variant.AFFIX: [("Dr. Ann Lee", "Ann Lee"), ("Fiat S.p.A.", "Fiat"), ("Rolel GmbH & Co. KG", "Rolel")],
    Variant.ABBREVIATION: [
        ("I. Drebel", "Isla Drebel"),
        ("Tolkien, J.R.R.", "John Ronald Reuel Tolkien"),
        ("Prof. A. Lee", "Ann Lee"),
        ("76 TALOUR LN", "76 Talour Lane"),
        ("Univ. of Oslo", "The University of Oslo"),
        ("Kemp & Sons Ltd", "Kemp and Sons Limited"),
        ("Kemp Co", "Kemp Company"),
        ("Rolel GmbH", "Rolel Gesellschaft mit beschränkter Haftung"),
        ("Rolel AG", "Rolel Aktiengesellschaft"),
        ("Rolel S.à r.l.", "Rolel Société à responsabilité limitée"),
        ("Rolel sp. z o.o.", "Rolel spółka z ograniczoną odpowiedzialnością"),
        ("Rolel Ltda.", "Rolel Limitada"),
        ("F", "female"),
    ],
    Variant.NICKNAME: [("Bill Gates", "Gates, William"), ("Peggy", "Margaret")],
    Variant.ACRONYM: [
        ("FBI", "Federal Bureau of Investigation"),
        ("U.N.", "The United Nations"),
        ("IBM", "International Business Machines Corp."),
        ("Interpol", "International Police"),
    ],
    Variant.NONE: [
        ("Isla Drebel", "Isla Drebel"),
        ("J. Drebel", "Isla Drebel"),
        ("Paul Diter", "Paula Diter"),
        ("Bill Gates", "William Yates"),
        ("Mr Lee", "Mrs Lee"),
        ("Rolel SA", "Rolel SARL"),
        ("Rolel Ltd", "Rolel Limited Liability Company"),
        ("Rolel", "Rolel Motors"),
        ("Flat 1", "Flat 100"),
        ("FIB", "Federal Bureau of Investigation"),
        ("", "Ann"),
    ],
}


def both_ways(compare, one, other):
    return compare([fold(one), fold(other)])(np.array([0, 1]), np.array([1, 0])).tolist()


@pytest.mark.parametrize(("kind", "one", "other"), [(kind, *pair) for kind in VARIANTS for pair in VARIANTS[kind]])
def test_the_kind_of_a_variant_is_found(kind, one, other):
    assert both_ways(lambda texts: Variants(Tokenised(texts)).between, one, other) == [kind, kind]


@pytest.mark.parametrize(
    ("one", "other", "are_siblings"),
    [
        ("Tom Hay Jr.", "Tom Hay, Senior", True),
        ("Sleep, Part I", "Sleep: part two", True),
        ("Block A", "Block B", True),
        ("Cola 0.5 L", "Cola 750 ml", True),
        ("Shirt, small", "Shirt XL", True),
        ("North Ossetia", "Southern Ossetia", True),
        ("Tom Hay Jr.", "Tom Hay Junior", False),
        ("Tom Hay Jr.", "Tom Hay", False),
        ("Tom A. Hay", "Tom Hay Jr.", False),
        ("Flat 07", "Flat 7, floor 2", False),
    ],
)
def test_markers_tell_siblings_apart(one, other, are_siblings):
    assert both_ways(lambda texts: Markers(Tokenised(texts)).conflict, one, other) == [are_siblings] * 2


@pytest.mark.parametrize(
    "spellings",
    [
        ["Part II", "part two", "Part 2"],
        ["Twenty-First Street", "21st street"],
        ["TNF-α", "TNFα", "tnf alpha"],
        ["λ phage", "Lambda phage"],
        ["Cola 6x0.33L", "Cola 6 x 330 ml"],
        ["η Αθήνα", "i Athina"],
    ],
)
def test_numerals_and_letters_may_be_written_out(spellings):
    assert len(set(map(fold, spellings))) == 1
