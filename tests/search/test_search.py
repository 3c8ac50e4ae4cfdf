import pytest


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Проверь ОПЛАТУ ещё", "оплату еще"),
        ("请修复支付流程", "支付"),
        ("İstanbul", "istanbul"),
        ("Die STRASSE", "straße"),
        ("cafe\u0301", "CAFÉ"),
        ('a "b\\c"', '"b\\c"'),
    ],
)
def test_any_script_and_case_is_found_and_leads_to_the_whole(project, text, query):
    whole = f"{'padding ' * 200}{text}{' padding' * 200}"
    project.prompt(whole)
    project.prompt("something else")
    (hit,) = project.json("search", query)
    assert text in hit["text"]
    assert (len(hit["text"]) < 200, hit["session"]) == (True, "s1")
    assert project.json("show", hit["ref"])["data"]["text"] == whole


def test_tasks_and_memory_are_covered_and_every_reference_shows(project):
    project.run("task", "add", "Webhook retry", "--start")
    project.run("task", "done", "1")
    project.run("issue", "add", "Webhook is slow")
    project.run("decision", "add", "Queue it", "--why", "fast", "--rejected", "a webhook")
    project.run("fact", "add", "Webhooks time out", "--topic", "Pay API")
    hits = project.json("search", "WEBHOOK")
    assert sorted(hit["kind"] for hit in hits) == ["decision", "fact", "issue", "task"]
    for hit in hits:
        assert "webhook" in project.run("show", hit["ref"]).lower()
    assert project.run("search", "salt") == "Nothing found.\n"


def test_hits_are_newest_first_and_limited(project):
    for number in range(3):
        project.prompt(f"note {number}", session="abcdef-123")
    done = project.attempt("search", "note", "--limit", "2")
    assert [line[-6:] for line in done.stdout.splitlines()] == ["note 2", "note 1"]
    assert "more hits" in done.stderr
    assert len(project.json("show", "abcdef")["events"]) == 3


def test_lifted_constraint_and_earlier_title_are_marked(project):
    project.run("constraint", "add", "Keep the cart")
    project.run("constraint", "lift", "C1")
    project.run("task", "add", "Old cart")
    project.run("task", "edit", "1", "--title", "Basket")
    project.run("task", "add", "New cart")
    assert [hit["superseded"] for hit in project.json("search", "cart")] == [False, True, True]


def test_hits_are_newest_first_across_time_zones(project):
    project.prompt("retry in Tokyo", env={"TZ": "Asia/Tokyo"})
    project.prompt("retry in Los Angeles", env={"TZ": "America/Los_Angeles"})
    hits = project.json("search", "retry")
    assert [hit["text"] for hit in hits] == ["retry in Los Angeles", "retry in Tokyo"]


def test_ascii_word_is_found_where_only_folding_spells_it(project):
    project.prompt("die Straße, the ﬁle")
    project.run("decision", "add", "Maße prüfen", "--why", "w")
    assert [len(project.json("search", word)) for word in ("strasse", "FILE", "masse")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("typed", "word"), [("ｒｅｔｒｙ… \u0301", "retry"), ("İzmir", "izmir"), ("5 \u212a", "5k k")]
)
def test_folded_word_is_found_whatever_other_characters_the_log_holds(project, typed, word):
    project.prompt(f"{typed.replace(' ', '')} проверь")
    assert len(project.json("search", word)) == 1
