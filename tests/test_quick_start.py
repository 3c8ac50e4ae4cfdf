"""The stand-ins give what the public modules give, with the private modules and without."""

import hashlib
import importlib.util
import json
import re
import signal
import sys
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recovery import globs, quick_start

TEXTS = st.text(st.characters(codec=None))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXTS, inner, max_size=4),
    max_leaves=10,
)


@pytest.fixture(scope="module", params=["private", "public"])
def module(request):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_json", "_signal") * (request.param == "public"):
            patch.setitem(sys.modules, name, None)
        spec = importlib.util.spec_from_file_location("copy", quick_start.__file__)
        spec.loader.exec_module(loaded := importlib.util.module_from_spec(spec))
    assert (loaded._scan is None) == (request.param == "public")
    return loaded


def outcome(parse, raw):
    try:
        return repr(parse(raw))
    except ValueError as error:
        return type(error)


@given(VALUES, st.booleans(), st.booleans())
def test_json_is_written_alike(module, value, sort_keys, is_compact):
    options = {"separators": (",", ":"), "ensure_ascii": False} if is_compact else {}
    expected = json.dumps(value, sort_keys=sort_keys, **options)
    assert module.json_encoder(sort_keys, is_compact)(value) == expected


@given(VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]), st.data())
def test_json_is_read_alike_whole_or_damaged(module, value, encoding, data):
    text = json.dumps(value, ensure_ascii=data.draw(st.booleans()))
    text = data.draw(st.sampled_from([text, f" {text}\n", text[:-1], f"{text} x", f"{text}\0"]))
    for raw in (text, text.encode(encoding, "surrogatepass")):
        assert outcome(module.parse_json, raw) == outcome(json.loads, raw)


def test_bad_json_raises_its_own_error_in_a_process_that_has_not_imported_json(folder):
    program = (
        "from recovery.jsonio import parse_object as p; import sys; "
        "assert p('{\"a\": 1}') and 'json' not in sys.modules; print(p(sys.argv[1]))"
    )
    for text in ('{"a": ', '{"a" 1}', r'{"a": "\x"}', "[" * 5000):
        assert folder.execute([sys.executable, "-c", program, text]).stdout.strip() == "None"


@pytest.mark.parametrize("private", [None, "present"])
@pytest.mark.parametrize("size", [0, 64, 300_000])
@pytest.mark.parametrize("name", ["sha1", "sha256"])
def test_hashes_are_the_same(monkeypatch, private, size, name):
    assert quick_start._private_hash(name) is not None
    if private is None:
        monkeypatch.setattr(quick_start, "_private_hash", lambda _: None)
    found = quick_start._Hash(name).hex(b"a" * size)
    assert found == hashlib.new(name, b"a" * size).hexdigest()


def test_signal_and_re_are_the_standard_ones(module):
    assert (module.signal.SIGINT, module.re.fullmatch) == (signal.SIGINT, re.fullmatch)


@given(st.text("ab*.", max_size=5), st.text("ab*?[].", max_size=5))
def test_name_fits_a_pattern_as_with_fnmatch(name, pattern):
    assert globs._fits(name, pattern) == fnmatchcase(name, pattern)
