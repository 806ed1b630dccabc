from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from servers.common import values
from servers.common.cells import Number
from servers.common.values import Notation, learn_notation

PLAIN = Notation()


@pytest.mark.parametrize(
    ("cell", "amount", "currency"),
    [
        ("1.234,50 €", "1234.50", "EUR"),
        ("EUR 1,234.50", "1234.50", "EUR"),
        ("1 234,5", "1234.50", None),
        ("CHF 1'234.50", "1234.50", "CHF"),
        ("1.234.567", "1234567.00", None),
        ("1.234,- Euro", "1234.00", "EUR"),
        ("1290 Kč", "1290.00", "CZK"),
        ("6,5E+01", "65.00", None),
        ("-5", "-5.00", None),
        (Number(Decimal("71.4285"), "#,##0.00"), "71.43", None),
        (Number(Decimal(1290), r"#,##0\ [$Kč-405]"), "1290.00", "CZK"),
        (Number(Decimal(90), r"#,##0.00\ \C\H\F"), "90.00", "CHF"),
        (Number(Decimal(90), '[$-407]#,##0.00 "€";[Red]-#,##0.00'), "90.00", "EUR"),
    ],
)
def test_amounts(cell, amount, currency):
    money = values.money(cell, PLAIN)
    assert (str(money.amount), money.currency) == (amount, currency)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1.234", "mehrdeutig"),
        ("1,234 €", "mehrdeutig"),
        ("12.34,50", "keine Zahl"),
        ("79 89", "keine Zahl"),
        ("ab 79", "keine Zahl"),
        ("79-89", "keine Zahl"),
        ("NaN", "keine Zahl"),
        ("0,125", "Nachkommastellen"),
        ("9" * 40, "zu groß"),
        (date(2027, 5, 12), "Datum"),
        (Number(Decimal("1.234"), "General"), "Nachkommastellen"),
        (Number(Decimal("0.2"), "0%"), "Prozent"),
        (Number(Decimal("NaN"), "General"), "keine Zahl"),
    ],
)
def test_amounts_that_are_refused(cell, cause):
    with pytest.raises(ValueError, match=cause):
        values.money(cell, PLAIN)


@pytest.mark.parametrize(
    "cell",
    [
        *("02.03.2027", "2.3.27", "2. 3. 2027", "2027-03-02", "2027/3/2", "20270302"),
        *("2027-03-02 00:00:00", "2027-03-02T00:00:00Z", "02.03.2027 00:00"),
        *("2. März 2027", "02-Mrz-27", "2 Mar 2027", "March 2nd, 2027", "Di., 02.03.2027"),
    ],
)
def test_dates(cell):
    assert values.day(cell, PLAIN) == date(2027, 3, 2)


@pytest.mark.parametrize(
    "cell", ["31.02.2027", "03.13.2027", "01.05.", "Mai 2027", "2027", "02/03/2027", "1.5.0227"]
)
def test_dates_that_are_refused(cell):
    with pytest.raises(ValueError, match=cell):
        values.day(cell, PLAIN)


def test_clear_cells_settle_unclear_ones():
    german, american = learn_notation(["79,50 €", "31/10/2027"]), learn_notation(["10/31/2027"])
    assert values.money("1.234", german).amount == 1234
    assert values.day("02/03/2027", german) == date(2027, 3, 2)
    assert values.day("02/03/2027", american) == date(2027, 2, 3)


def test_cells_that_contradict_each_other_settle_nothing():
    assert learn_notation(["79,50", "80.50", "31/10/2027", "10/31/2027"]) == PLAIN


@settings(derandomize=True, max_examples=200)
@given(st.decimals("0.01", "99999999", places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_reads_back(amount, marks):
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert values.money(written, PLAIN).amount == amount
