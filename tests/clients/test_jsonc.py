import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitherto_desktop.clients import jsonc

strings = st.text(alphabet='ab/*"\\,}] é\n', max_size=6)
values = st.recursive(
    st.none() | st.integers(-9, 9) | strings,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(strings, inner, max_size=3),
    max_leaves=6,
)
gaps = st.sampled_from(["", " ", "\n  ", "\r\n\t", ' // NOTE "a, }\n', "/* NOTE ], // */", "/*\nNOTE\n*/"])


@st.composite
def documents(draw):
    """A value, and a spelling of it with comments and trailing commas wherever they may stand."""

    def spelled(value):
        if isinstance(value, dict):
            items = [f"{json.dumps(k)}{draw(gaps)}:{draw(gaps)}{spelled(v)}" for k, v in value.items()]
        elif isinstance(value, list):
            items = [spelled(each) for each in value]
        else:
            return json.dumps(value)
        inner = ",".join(draw(gaps) + item + draw(gaps) for item in items)
        inner += "," * (bool(items) and draw(st.booleans())) + draw(gaps)
        return f"{{{inner}}}" if isinstance(value, dict) else f"[{inner}]"

    data = draw(st.dictionaries(strings, values, max_size=3))
    return data, draw(gaps) + spelled(data) + draw(gaps)


@given(documents(), values)
def test_adding_and_removing_keeps_everything_else(document, value):
    data, text = document
    assert jsonc.parse(text) == data
    added = jsonc.put(text, ["servers", "ours"], value)
    assert jsonc.parse(added) == data | {"servers": {"ours": value}}
    remaining = iter(added)
    assert all(character in remaining for character in text)
    assert jsonc.parse(jsonc.put(added, ["servers", "ours"], 1)) == data | {"servers": {"ours": 1}}
    removed = jsonc.drop(added, ["servers"])
    assert jsonc.parse(removed) == data
    assert re.sub(r"[\s,]", "", removed) == re.sub(r"[\s,]", "", text)


@given(documents())
def test_any_member_can_be_removed(document):
    data, text = document
    for key in data:
        assert jsonc.parse(jsonc.drop(text, [key])) == {k: v for k, v in data.items() if k != key}


@given(st.dictionaries(strings, values, max_size=3), st.sampled_from([None, 2, "\t"]))
def test_strict_json_stays_strict(data, indent):
    added = jsonc.put(json.dumps(data, indent=indent), ["hooks", 0], 1)
    added = jsonc.put(added, ["hooks", 1], 2)
    assert json.loads(added) == data | {"hooks": [1, 2]}
    assert json.loads(jsonc.drop(added, ["hooks", 0]))["hooks"] == [2]
    assert json.loads(jsonc.drop(added, ["hooks"])) == data


@pytest.mark.parametrize(
    "text", ['{"a": 1', '{"a": 1} /* open', "{,}", '{"a": 1,,}', "{'a': 1}", '"\\' * 9999]
)
def test_what_is_not_json_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.parse(text)
