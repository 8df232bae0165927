"""Case mapping has a quick way for most characters, which must agree with Unicode's full rules."""

import unicodedata

import pytest

# Later characters, and those that gained a case later, depend on each library's version.
LETTERS = [
    letter
    for letter in map(chr, range(0x80, 0x10500))
    if all(unicodedata.ucd_3_2_0.category(one)[0] == "L" for one in letter + letter.swapcase())
    and letter.swapcase() != letter
]


@pytest.mark.parametrize("function", ["upper", "lower"])
def test_every_letter(sql, function):
    words = [f"A{letter} and z" for letter in LETTERS]
    rows = sql(f"SELECT {function}(w) FROM (SELECT explode(split('{','.join(words)}', ',')) w) t")
    assert [word for (word,) in rows] == [getattr(word, function)() for word in words]
