import re

from topkcrawl.extraction.patterns import lazy_pattern


def test_a_lazy_pattern_is_compiled_on_first_use_with_its_flags():
    assert lazy_pattern("(unclosed").pattern == "(unclosed"
    assert lazy_pattern(r"top (\d+)", re.IGNORECASE).search("The TOP 12")[1] == "12"
