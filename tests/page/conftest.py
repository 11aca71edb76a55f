import pytest

from tests.browser import CHROMIUM, chromium
from tests.page.helpers import choose, explained


@pytest.fixture(scope="package")
def explanation():
    return explained()


@pytest.fixture(scope="package")
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="package")
def context(expect):
    if CHROMIUM is None:
        pytest.skip("There is no chromium on PATH.")
    with chromium() as browser:
        yield browser.new_context(offline=True)


@pytest.fixture
def opened(context, tmp_path):
    """Opens a page, which must then raise no error and ask for no other file."""
    path, faults = tmp_path / "review.html", []

    def open_page(explanation=None, subject=None):
        if explanation:
            explanation.to_page(path)
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        if subject:
            choose(page, subject)
        return page

    yield open_page
    for page in context.pages:
        page.close()
    assert not faults
