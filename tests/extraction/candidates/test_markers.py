import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.candidates.markers import read_marker

seeded = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    "marker",
    [
        "3. ", "3) ", "(3) ", "#3 ", "#3: ", "03 – ", "3.", "3rd: ", "No. 3 ", "Step 3: ", "3/10 ",
        "Common mistake #3: ", "✅ Tip 3 - ", "3. Platz: ", "3º ", "Third, ", "Step three: ",
        "Drittens: ", "III. ", "c) ", "③ ", "第3位 ", "三、", "३. ", "3️⃣ ",
        "3 (tie). ", "3. (tie) ", "T-3. ", "3", "#3", "03",
    ],
)  # fmt: skip
def test_reads_the_rank(marker):
    found = read_marker(f"{marker}Rowan")
    assert (found.number, f"{marker}Rowan"[found.end :].strip()) == (3, "Rowan")


@pytest.mark.parametrize(
    "text",
    ["Rowan", "3.5 mm jacks", "2024 in review", "50% off", "$3 coffee", "3D printers", "05月", ""],
)
def test_other_numbers_are_no_ranks(text):
    assert read_marker(text) is None


@seeded
@given(st.integers(1, 1799), st.sampled_from(["{}. ", "{}) ", "#{} ", "Tip {}: "]))
def test_any_rank_round_trips(number, form):
    assert read_marker(form.format(number) + "Rowan").number == number


@seeded
@given(st.text())
def test_a_marker_lies_inside_its_text(text):
    marker = read_marker(text)
    assert marker is None or 0 < marker.end <= len(text.lower())


@pytest.mark.parametrize(
    ("text", "number", "name"),
    [
        ("1위 기생충", 1, "기생충"),
        ("3위: 괴물", 3, "괴물"),
        ("둘째, 물을 마신다", 2, "물을 마신다"),
        ("세 번째, 걷기", 3, "걷기"),
        ("第一名：长城", 1, "长城"),
        ("第十二名 黄山", 12, "黄山"),
        ("第3名故宫", 3, "故宫"),
        ("第二，多喝水", 2, "多喝水"),
        ("方法三：早睡", 3, "早睡"),
        ("【第2位】京都", 2, "京都"),
        ("5位金閣寺", 5, "金閣寺"),
        ("（4）奈良", 4, "奈良"),
        ("أولاً: النوم", 1, "النوم"),
        ("ثانيًا، الرياضة", 2, "الرياضة"),
        ("المركز الثالث: دبي", 3, "دبي"),
        ("٤- القاهرة", 4, "القاهرة"),
        ("۱۲. تهران", 12, "تهران"),
        ("५. जयपुर", 5, "जयपुर"),
        ("तरीका 2: योग", 2, "योग"),
        ("तीसरा: नींद", 3, "नींद"),
        ("İkincisi, erken kalkın", 2, "erken kalkın"),
        ("Thứ ba, ngủ sớm", 3, "ngủ sớm"),
        ("Kedua, minum air", 2, "minum air"),
        ("Po drugie, śpij", 2, "śpij"),
        ("2. miejsce: Kraków", 2, "Kraków"),
        ("Ten derde: slaap", 3, "slaap"),
    ],
)
def test_ranks_in_other_scripts_and_languages(text, number, name):
    marker = read_marker(text)
    assert (marker.number, text[marker.end :].strip()) == (number, name)


@pytest.mark.parametrize(
    "text", ["3名学生获奖", "十分好吃", "一个人的旅行", "Lima, Peru", "Carry on: bags"]
)
def test_words_that_only_look_like_ranks(text):
    assert read_marker(text) is None
