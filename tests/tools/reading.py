"""Reading a page that is open in the browser, and what commands print."""

import json
import re

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By


def find(page, selector):
    return page.find_elements(By.CSS_SELECTOR, selector)


def text(page, selector):
    return find(page, selector)[0].text


def texts(page, selector):
    """Also of what is folded away."""
    return [element.get_attribute("textContent").strip() for element in find(page, selector)]


def number(words):
    """The first whole number in them, if there is one."""
    found = re.search(r"-?\d[\d,]*", words)
    return int(found[0].replace(",", "")) if found else None


def table(page, name):
    """The rows of a sortable table in their present order: each one's name, and then its cells."""
    script = """return [...document.querySelectorAll(`#${arguments[0]} tbody tr`)]
        .map((row) => [...row.cells].map((cell) => cell.dataset.name ?? cell.textContent))"""
    return page.execute_script(script, name)


def json_lines(printed):
    return [json.loads(line) for line in printed.splitlines()]


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def tap(page, cell):
    """Firefox's driver clicks no group of shapes, but its pointer does."""
    ActionChains(page, duration=0).click(cell).perform()


def focused(page):
    return page.switch_to.active_element


def on_screen(page, element):
    """Where it is in the window."""
    return page.execute_script("return arguments[0].getBoundingClientRect().toJSON()", element)


def can_be_seen(page, element):
    """Whether it lies within the window, with nothing over its middle."""
    script = """const { left, right, top, bottom } = arguments[0].getBoundingClientRect();
        return left >= -1 && top >= -1 && right <= innerWidth + 1 && bottom <= innerHeight + 1
            && arguments[0].contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2))"""
    return page.execute_script(script, element)


def devtools(page, command, arguments):
    if page.name == "firefox":
        pytest.skip("the rest takes Chromium's DevTools")
    page.execute_cdp_cmd(command, arguments)


def set_scheme(page, scheme):
    devtools(page, "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})


def too_wide(page):
    """What has to be scrolled sideways, the board aside."""
    script = """document.querySelectorAll("details").forEach((folded) => (folded.open = true));
        return [document.documentElement, ...document.querySelectorAll(".scroll")]
            .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 120))"""
    return page.execute_script(script)
