import pytest

from tests.support.browser import page_of
from tests.support.sample_week import MARKUP, play_week

pytestmark = pytest.mark.e2e


def test_weeks_report_is_quiet_inert_and_filters(repo):
    play_week(repo)
    repo.run("audit", "--since", "7d", "-o", "week.html")
    with page_of(repo.root / "week.html") as (page, noises):
        assert page.get_by_text(MARKUP).is_visible()
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
        assert page.locator(".track i.BLOCKED").bounding_box()["width"] > 100

        folded = page.locator("details pre")
        assert not folded.is_visible()
        page.click("summary")
        assert folded.is_visible()

        everything = page.locator(".entry:visible").count()
        page.fill("#filter", "ИНДЕКСАМИ")
        assert page.locator(".entry:visible").count() == page.locator(".group:visible").count() == 1
        page.fill("#filter", "")
        assert page.locator(".entry:visible").count() == everything > 30

        def background(**media):
            page.emulate_media(**media)
            return page.evaluate("getComputedStyle(document.body).backgroundColor")

        assert background(color_scheme="light") != background(color_scheme="dark")
        assert background(media="print") == "rgb(255, 255, 255)"
        assert not page.locator("#filter").is_visible()
        assert noises == []
