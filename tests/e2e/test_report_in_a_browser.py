import pytest

from tests.support.browser import page_of
from tests.support.sample_week import MARKUP, OTHER_STEPS, play_week

pytestmark = pytest.mark.e2e


def test_weeks_report_is_quiet_inert_and_filters(repo):
    play_week(repo)
    repo.run("audit", "--since", "7d", "-o", "week.html")
    with page_of(repo.root / "week.html") as (page, noises):
        assert "payments lead" in page.locator("main section").first.inner_text()
        page.click(".claimed a")
        page.get_by_text(MARKUP).wait_for()
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert page.locator(".track i.BLOCKED").last.bounding_box()["width"] > 100

        folded = page.locator("details.text pre")
        assert not folded.is_visible()
        page.click(".brief a:has-text('Retry failed payments')")
        page.click("details.text summary")
        assert folded.is_visible()

        page.fill("#filter", "ИНДЕКСАМИ")  # Its turn moved two tasks.
        assert page.locator(".entry:visible").count() == page.locator(".group:visible").count() == 2
        page.fill("#filter", "e")
        assert page.locator(".entry:visible").count() > 40
        page.fill("#filter", "")
        assert 0 < page.locator(".entry:visible").count() < page.locator(".entry").count()
        assert page.locator(".group[hidden], .entry[hidden]").count() == 0

        def background(**media):
            page.emulate_media(**media)
            return page.evaluate("getComputedStyle(document.body).backgroundColor")

        assert background(color_scheme="light") != background(color_scheme="dark")
        assert background(media="print") == "rgb(255, 255, 255)"
        assert not page.locator("#filter").is_visible()
        assert noises == []


def test_teams_page_fits_a_phone_and_prints_unfolded(repo):
    other = repo.beside("search").with_git()
    other.git("config", "user.email", "search@example.com")
    for project, steps in ((repo, ()), (other, (OTHER_STEPS,))):
        play_week(project, *steps)
        project.run("audit", "-o", repo.home / f"{project.root.name}.json")
    repo.run("audit", "--from", repo.home, "-o", "team.html")
    with page_of(repo.root / "team.html", viewport={"width": 390, "height": 800}) as (page, noises):
        assert (page.locator(".part").count(), page.locator(".entry:visible").count()) == (2, 0)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert page.locator(".entry:visible").count() == page.locator(".entry").count()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert noises == []
