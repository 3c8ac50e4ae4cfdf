import json

from hypothesis import given, settings
from hypothesis import strategies as st

from recovery.hosts import host_named
from recovery.hosts.wiring import MarkedBlock, Wiring
from recovery.install.jsonc import Document
from recovery.install.merge import receipt_for, with_our_entries, without_our_entries

GAP = st.sampled_from(
    ["", "", " ", "\n", "\n  ", "\n\t", " // note\n", " /* a, ] */ ", "\n\n// own line\n"]
)
FOREIGN = st.lists(
    st.sampled_from([{"hooks": [{"command": "other"}]}, {"command": "é"}]), max_size=2
)
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "version": st.just(1),
        "model": st.just("a // b"),
        "hooks": st.fixed_dictionaries(
            {}, optional={"Stop": FOREIGN, "stop": FOREIGN, "Other": FOREIGN}
        ),
        "permissions": st.fixed_dictionaries(
            {},
            optional={
                "allow": st.lists(
                    st.sampled_from(["Read", "Bash(recover task *)"]), max_size=2, unique=True
                )
            },
        ),
    },
)


def spelled(draw, value):
    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    is_object = isinstance(value, dict)
    members = [
        draw(GAP)
        + (f'"{key}":{draw(GAP)}{spelled(draw, value[key])}' if is_object else spelled(draw, key))
        + draw(GAP)
        for key in value
    ]
    inside = ",".join(members) + ("," if members and draw(st.booleans()) else "") + draw(GAP)
    return f"{{{inside}}}" if is_object else f"[{inside}]"


@settings(max_examples=100)
@given(st.data(), SETTINGS, st.sampled_from(["claude", "cursor"]), st.sampled_from(["\n", "\r\n"]))
def test_install_keeps_what_is_there_and_uninstall_restores_every_byte(data, value, name, newline):
    text = (
        data.draw(st.sampled_from(["", "\ufeff"])) + spelled(data.draw, value) + data.draw(GAP)
    ).replace("\n", newline)
    host = host_named(name)
    (file,) = Wiring(host, "project", "", None).config_files()

    installed = with_our_entries(file, text)

    merged = Document(installed)
    assert all(entry in merged.find(keys).value for keys, entry in file.entries)
    for event, entries in value.get("hooks", {}).items():
        assert merged.root.value["hooks"][event][: len(entries)] == entries
    assert with_our_entries(file, installed) == installed
    assert without_our_entries(file, installed, receipt_for(file, text)) == text


@given(st.lists(st.sampled_from(["text", "\n"])).map("".join), st.sampled_from(["\n", "\r\n"]))
def test_marked_block_comes_out_as_it_went_in(text, newline):
    text, block = text.replace("\n", newline), MarkedBlock("AGENTS.md", "ours\n")
    assert (
        without_our_entries(block, with_our_entries(block, text), receipt_for(block, text)) == text
    )
