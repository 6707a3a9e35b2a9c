import pandas as pd
import pytest

from tests.exporters.samples import export, record, towns
from topkcrawl.exporters.shape import check_shape


def shop(price, rating):
    columns = {
        price: ("money", ("9-12 €/Monat", 9, "€", 12, None, None, None, "EUR", "month"), None),
        rating: ("rating", ("4/5", 4, "/5"), ("9/10", 9, "/10")),
        "Destination": ("text", ("Köln",), None),
        "Way": ("quantity", ("1.2 km", 1.2, "km", None, 1200, None, "m"), None),
    }
    found = record("Shop", ["Ä", "B"], f"/{price}", **columns)
    found["schema"][0]["role"], found["schema"][1]["role"] = "price", "rating"
    found["items"][0]["destination"] = "https://shop.test/a"
    return found


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx"])
def test_roles_have_fixed_columns_beside_the_attributes(tmp_path, format):
    path = export(tmp_path / f"a.{format}", shop("Price", "Score"), shop("Preis", "Note"))
    if format == "xlsx":
        frame = pd.concat(pd.read_excel(path, sheet_name=[2, 3]).values(), ignore_index=True)
    else:
        frame = getattr(pd, f"read_{format}")(path)
    assert list(frame["role_price_value"].dropna()) == [9, 9]
    assert list(frame["role_rating_scale"]) == [5, 10, 5, 10]
    expected = {
        "role_price_value_max": 12,
        "role_price_currency": "EUR",
        "role_price_period": "month",
        "Price_value": 9,
        "Way_base_value": 1200,
        "Destination": "Köln",
        "Link destination" if format == "xlsx" else "url_destination": "https://shop.test/a",
    }
    assert {name: frame[name][0] for name in expected} == expected


def test_the_columns_are_there_without_any_role(tmp_path):
    frame = pd.read_parquet(export(tmp_path / "a.parquet", towns()))
    assert frame["role_award"].isna().all() and frame["role_price_value"].dtype == float


def test_a_damaged_figure_is_named():
    damaged = shop("Price", "Score")
    damaged["items"][0]["attributes"]["Way"]["base_value"] = "far"
    with pytest.raises(ValueError, match="base_value"):
        check_shape(damaged)
