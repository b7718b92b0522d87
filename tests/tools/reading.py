"""Reading a page that is open in the browser, and what commands print."""

import json
import re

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


def set_scheme(page, scheme):
    page.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )


def too_wide(page):
    """What has to be scrolled sideways, the board aside."""
    script = """document.querySelectorAll("details").forEach((folded) => (folded.open = true));
        return [document.documentElement, ...document.querySelectorAll(".scroll")]
            .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 120))"""
    return page.execute_script(script)
