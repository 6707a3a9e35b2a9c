"""LibreOffice opens the exports, and saves what it made of them."""

import shutil
import subprocess

import pytest
from openpyxl import load_workbook

from tests.exporters.samples import FORMULAS, export, record, towns


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_accents_numbers_and_formula_like_text_survive(tmp_path, format):
    assert shutil.which("soffice"), "install LibreOffice Calc (Debian: libreoffice-calc)"
    path = export(tmp_path / f"lists.{format}", towns(), record("Sums", FORMULAS))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", path]
    # Without its import dialog, LibreOffice 7.4 takes any CSV for Latin-1. 76 is UTF-8.
    charset = ["--infilter=CSV:44,34,76"] if format == "csv" else []
    subprocess.run(["soffice", profile, *charset, *convert], check=True, timeout=180)

    book = load_workbook(tmp_path / "saved" / "lists.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    values = {cell.value for cell in cells}
    mark = "'" if format == "csv" else ""
    assert {"Tromsø", 'São "Paulo", SP', "札幌", -18, -2.5} <= values
    assert {mark + text for text in FORMULAS} <= values
    assert not [cell.value for cell in cells if cell.data_type == "f"]
