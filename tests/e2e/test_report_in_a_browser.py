"""The audit's page, used as a lead would use it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import page_of
from tests.support.project import Project
from tests.support.sample_week import MARKUP, OTHER_STEPS, STEPS, UNASSISTED_STEPS, play_week

pytestmark = pytest.mark.e2e

DESK, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
HOSTILE = (
    f"{MARKUP}\n\n# Big\n\n[a](javascript:alert(3)) ![b](http://example.com/b.png) "
    "<http://example.com/c>\n\n| | x |\n|---|---|\n| y | z |"
)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Return a folder with the pages of a week, a team, a damaged record and a long summary."""
    folder = tmp_path_factory.mktemp("pages").resolve()
    (folder / "reports").mkdir()
    hostile = ((0, "11:00", "@claude odd"), (0, "11:01", "> Show it"), (0, "11:02", f". {HOSTILE}"))
    weeks = {"Dev": (*UNASSISTED_STEPS, *hostile), "Bo": OTHER_STEPS, "Cy": STEPS}
    projects = {}
    for name, steps in weeks.items():
        project = projects[name] = Project(
            folder / name / "shop", folder / name / "home"
        ).with_git()
        project.git("config", "user.name", name)
        project.git("config", "user.email", f"{name.lower()}@example.com")
        play_week(project, steps)
        project.run("audit", "-o", folder / "reports" / f"{name}.json")
    dev, bo = projects["Dev"], projects["Bo"]
    dev.run("audit", "-o", folder / "week.html")
    dev.run("audit", "--from", folder / "reports", "-o", folder / "team.html")
    for number in range(40):
        task = bo.json("task", "add", f"Step {number} of a long plan", "--start")["id"]
        bo.run("task", *(("done",) if number % 2 else ("block", "--reason", "no key")), task)
    bo.run("audit", "--summary", "-o", folder / "summary.html")
    bo.run("audit", "-o", folder / "long.html")
    for segment in dev.root.rglob("0*.jsonl"):  # The log, and its second copy.
        segment.write_bytes(segment.read_bytes().replace(b"whole numbers", b"whole numberz"))
    dev.run("audit", "-o", folder / "broken.html")
    return folder


def is_on_screen(page, locator):
    box, screen = locator.bounding_box(), page.viewport_size
    return box is not None and 0 <= box["y"] <= screen["height"] - box["height"]


def unfold_all(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")


def to_paper(page):
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")


@pytest.mark.parametrize("has_script", [True, False])
def test_first_screen_says_what_is_done_unproven_stuck_and_broken(pages, has_script):
    with page_of(pages / "week.html", viewport=DESK, java_script_enabled=has_script) as (page, _):
        for card, words in {
            "blocked": "Waiting on Dev",
            "constraints": "src/hash.py changed",
            "finished": "41 tests passed",
            "claimed": "Not yet implemented: postcodes",
            "unfinished": "test_timeout",
        }.items():
            assert is_on_screen(page, page.locator(f".card.{card}").get_by_text(words))
        assert is_on_screen(page, page.get_by_role("link", name="Pull request #41"))
        assert page.locator("#filter").is_visible() == has_script
        page.click(".card.claimed a")
        assert page.get_by_text(MARKUP).first.is_visible()


def test_replies_keep_their_lists_and_code_and_are_inert(pages):
    with page_of(pages / "week.html") as (page, noises):
        unfold_all(page)
        assert page.locator(".reply li code").first.inner_text() == "Cart.load"
        assert page.locator(".reply pre").inner_text().startswith("cart = Cart.load")
        assert page.locator(".reply", has_text="javascript:alert(3)").locator("td").count() == 4
        assert page.locator("img, .reply :is(a, h1, script)").count() == 0
        assert (page.locator("script").count(), noises) == (1, [])


def test_filter_shows_only_the_matches_unfolded_marked_and_counted(pages):
    with page_of(pages / "week.html") as (page, noises):
        before = page.locator("main").inner_text()
        page.fill("#filter", "ATTEMPT=11")  # It is deep in a folded prompt of a folded task.
        assert page.locator("mark:visible").all_inner_texts() == ["attempt=11"]
        assert page.locator(".entry:visible").count() == page.locator(".work:visible").count() == 1
        assert page.locator(".card:visible, dl > :visible").count() == 0
        assert "1 match for “ATTEMPT=11”" in page.inner_text("#matches")

        page.fill("#filter", "cookie signed")
        rows = page.locator(".row:not(.title):visible, .title:has(mark)").all_inner_texts()
        assert all("signed" in row and "cookie" in row for row in rows)
        assert f"{len(rows)} matches" in page.inner_text("#matches")

        page.fill("#filter", "(no such [text")
        assert page.locator(".row:visible").count() == 0
        assert "0 matches" in page.inner_text("#matches")
        page.fill("#filter", "")
        assert (page.locator("main").inner_text(), page.locator("mark").count()) == (before, 0)
        assert noises == []


def test_match_far_down_the_page_is_marked_when_it_is_reached(pages):
    with page_of(pages / "long.html") as (page, _):
        page.fill("#filter", "long plan")
        last = page.locator(".work", has_text="Step 39")
        last.scroll_into_view_if_needed()
        # The browser draws a part that was off the screen a frame or two later.
        expect(last.locator("mark").first).to_have_text("long", use_inner_text=True)


@pytest.mark.parametrize("screen", [DESK, PHONE])
def test_link_arrives_though_the_filter_hides_its_target(pages, screen):
    with page_of(pages / "week.html", viewport=screen) as (page, _):
        for _ in range(2):  # The second time, the address names the target already.
            page.fill("#filter", "Waiting on Dev")
            page.click(".card.blocked a")
            page.wait_for_selector("body:not(.filtered)")
            work = page.locator(".work", has_text="Add refunds")
            assert is_on_screen(page, work.locator("summary").first)
            assert work.locator(".entry").first.is_visible()


def test_link_arrives_far_down_a_long_page(pages):
    with page_of(pages / "long.html", viewport=PHONE) as (page, _):
        page.locator(".card.claimed a", has_text="Step 39").click()
        title = page.locator(".work[open] > summary", has_text="Step 39")
        title.wait_for()
        assert is_on_screen(page, title)


def test_keyboard_reaches_the_filter_a_link_and_a_fold(pages):
    with page_of(pages / "week.html") as (page, _):
        page.keyboard.press("/")
        page.keyboard.type("refunds")
        assert page.input_value("#filter") == "refunds"
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.wait_for_selector(".work[open] > summary:focus")
        assert "Add refunds" in page.inner_text(":focus")
        page.keyboard.press("Enter")
        assert page.locator(".work[open]").count() == 0


def test_paper_is_unfolded_and_light_and_says_when_it_is_filtered(pages):
    with page_of(pages / "week.html", color_scheme="dark") as (page, _):
        background = "getComputedStyle(document.body).backgroundColor"
        assert page.evaluate(background) == "rgb(17, 21, 28)"
        to_paper(page)
        assert page.evaluate(background) == "rgb(255, 255, 255)"
        text = page.inner_text("body")
        assert "attempt=11" in text and "1 notification" in text
        assert "Background command" not in text and "Filtered" not in text
        assert not page.locator("#filter").is_visible()

        page.emulate_media(media="screen")
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert page.locator("details[open]").count() == 0
        page.fill("#filter", "yen")
        to_paper(page)
        text = page.inner_text("body")
        assert "for “yen”. The rest is hidden." in text and "refunds" not in text


def test_team_has_everyones_blockers_and_a_view_for_each_person(pages):
    with page_of(pages / "team.html", viewport=DESK) as (page, noises):
        stuck = page.locator(".card.blocked:visible")
        assert sorted(stuck.locator(".whose").all_inner_texts()) == ["Bo", "Cy", "Dev"]
        assert "which countries" not in stuck.inner_text()  # That one was resolved.

        page.click("nav >> text=Bo")
        page.wait_for_selector("nav [aria-current]:text('Bo')")
        assert "Waiting on finance" in stuck.inner_text()
        assert "Refund" not in page.inner_text("main")
        page.fill("#filter", "refund")
        assert "0 matches" in page.inner_text("#matches")
        page.fill("#filter", "")

        page.go_back()
        page.wait_for_selector("nav [aria-current]:text('Everyone')")
        stuck.get_by_role("link", name="Refund API").click()
        page.wait_for_selector("nav [aria-current]:text('Cy')")
        assert is_on_screen(page, page.locator(".work[open] > summary"))
        to_paper(page)
        assert "Only this person's work is shown." in page.inner_text("main")
        assert noises == []


def test_broken_chain_is_the_first_thing_said_even_under_a_filter(pages):
    with page_of(pages / "broken.html", viewport=PHONE) as (page, _):
        assert page.inner_text("main").startswith("Warning. The record was changed or damaged")
        page.fill("#filter", "chain")
        assert is_on_screen(page, page.locator(".alarm"))
        assert "does not match its digest" in page.inner_text("main")


def test_summary_too_long_for_one_screen_counts_the_rest(pages):
    with page_of(pages / "summary.html", viewport=DESK) as (page, noises):
        assert "21 tasks are stuck" in page.inner_text(".headline")
        stuck = page.locator(".card.blocked")
        more = int(stuck.locator(".more").inner_text().split()[1])
        assert (stuck.locator("li").count() + more, page.locator("a").count()) == (21, 0)
        assert is_on_screen(page, page.locator(".totals")) and noises == []
    with page_of(pages / "long.html", viewport=DESK) as (page, _):
        assert all(is_on_screen(page, title) for title in page.locator(".card.claimed h2").all())
        page.click(".card.blocked summary")
        assert page.locator(".card.blocked li:visible").count() == 21


@pytest.mark.parametrize("name", ["week", "team", "broken", "summary"])
def test_nothing_is_wider_than_a_phone(pages, name):
    with page_of(pages / f"{name}.html", viewport=PHONE) as (page, _):
        assert is_on_screen(page, page.locator(".headline").first)
        unfold_all(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["week", "team", "broken", "summary"])
def test_axe_finds_nothing(pages, name, scheme):
    def violations():
        found = Axe().run(page).response["violations"]
        return [(one["id"], one["nodes"][0]["html"]) for one in found]

    with page_of(pages / f"{name}.html", color_scheme=scheme) as (page, _):
        assert violations() == []
        unfold_all(page)
        assert violations() == []
        if name == "team":
            page.click("nav >> text=Cy")
            page.wait_for_selector(".chosen")
            assert violations() == []
        if name != "summary":
            page.fill("#filter", "the")
            assert violations() == []
