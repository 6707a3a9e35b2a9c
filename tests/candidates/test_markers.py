import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.candidates.markers import read_marker

seeded = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    "marker",
    [
        "3. ", "3) ", "(3) ", "#3 ", "#3: ", "03 – ", "3.", "3rd: ", "No. 3 ", "Step 3: ", "3/10 ",
        "Common mistake #3: ", "✅ Tip 3 - ", "3. Platz: ", "3º ", "Third, ", "Step three: ",
        "Drittens: ", "III. ", "c) ", "③ ", "第3位 ", "三、", "३. ", "3️⃣ ",
    ],
)  # fmt: skip
def test_reads_the_rank(marker):
    found = read_marker(f"{marker}Rowan")
    assert (found.number, f"{marker}Rowan"[found.end :].strip()) == (3, "Rowan")


@pytest.mark.parametrize(
    "text", ["Rowan", "3.5 mm jacks", "2024 in review", "50% off", "$3 coffee", "3D printers", ""]
)
def test_other_numbers_are_no_ranks(text):
    assert read_marker(text) is None


@seeded
@given(st.integers(1, 1899), st.sampled_from(["{}. ", "{}) ", "#{} ", "Tip {}: "]))
def test_any_rank_round_trips(number, form):
    assert read_marker(form.format(number) + "Rowan").number == number


@seeded
@given(st.text())
def test_a_marker_lies_inside_its_text(text):
    marker = read_marker(text)
    assert marker is None or 0 < marker.end <= len(text.lower())
