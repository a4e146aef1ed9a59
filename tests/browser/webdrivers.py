"""Debian's Firefox and WebKitGTK. Playwright drives only its own builds of these, so Selenium does it."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.servers import NotInstalled

_FOLDERS = [str(Path(__file__).parents[2] / ".cache/geckodriver/bin"), *os.get_exec_path()]


def _program(*names, source):
    """Selenium is always given paths, or it would download what it can't find."""
    for name in names:
        if path := shutil.which(name, path=os.pathsep.join(_FOLDERS)):
            return path
    raise NotInstalled(f"{names[0]} is not installed ({source})")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox", source="apt-get install firefox-esr")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # it has no business beyond the test's server
    service = webdriver.FirefoxService(_program("geckodriver", source="install it as .ci/run does"))
    with webdriver.Firefox(options, service) as browser:
        yield browser


@contextmanager
def _screen():
    """The name of a new X display."""
    command = [_program("Xvfb", source="apt-get install xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    driver = _program("WebKitWebDriver", source="apt-get install webkit2gtk-driver")
    with _screen() as display:  # it has no headless mode
        service = WebKitService(driver, env=os.environ | {"DISPLAY": display, "LANG": "C.UTF-8"})
        with webdriver.WebKitGTK(service=service) as browser:
            yield browser
