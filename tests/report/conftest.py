import pytest

from tests.installing import tool


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would still be running in other folders' tests."""
    from playwright.sync_api import sync_playwright

    chromium = tool("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def show(browser):
    """Opens a file on a phone's screen, and fails the test if a page fetches anything or logs an error."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    trouble = []
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))

    def show(path):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it scrolls sideways"
        return page

    yield show
    page.close()
    assert trouble == []
