"""Run by report-browser.bats, in the folder where it has written the pages."""

import pathlib
import unittest

from browser import Browser

NAMES = "#listing td.name"


def setUpModule():
    global browser
    browser = Browser()
    unittest.addModuleCleanup(browser.close)


def boxes(selector=".box"):
    """The names of the boxes drawn, each with its width in percent of the graph's."""
    return [tuple(box) for box in browser.each(
        selector, "[e.title, Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)]")]


def text(selector):
    return "".join(browser.each(selector))


def rows(selector):
    return browser.each(f"{selector} tbody tr", "Array.from(e.cells, cell => cell.textContent)")


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(browser.problems, [])
        self.assertEqual([url[:5] for url in browser.requests if url != "data:,"], ["file:"])

    def test_a_click_zooms_and_reset_undoes_it(self):
        for path in "app.html", "app.svg":
            browser.open(path)
            whole = boxes()
            self.assertIn(("leaf", 59), whole)
            browser.click(".box", "cheap")
            self.assertCountEqual(
                boxes(), [("all", 100), ("main", 100), ("cheap", 100), ("shared", 87), ("leaf", 4)])
            self.assertIn("230 Ir · 23.00% · self 30 · 1 call", text(".status"))
            browser.click(".reset")
            self.assertEqual(boxes(), whole)

    def test_a_search_counts_nested_matches_once(self):
        for path in "app.html", "app.svg":
            browser.open(path)
            browser.click(".flame input")
            browser.type("LEAF")
            self.assertCountEqual(boxes(".match"), [("leaf", 59), ("leaf", 1), ("leaf", 6)])
            self.assertEqual(text(".matched"), "66.00% matched")
            browser.type("leaf|shared")
            self.assertEqual(text(".matched"), "86.00% matched")
            browser.type("(")
            self.assertEqual(text(".matched"), "0.00% matched")

    def test_the_table_sorts_and_searches(self):
        browser.open("app.html")
        self.assertEqual(rows("#listing")[0], ["660", "66.00%", "66.00%", "13", "leaf", "libm.so"])
        browser.click("#listing th button", "Total")
        self.assertEqual(browser.each(NAMES), ["main", "shared", "leaf", "dear", "cheap", "serve"])
        browser.click("#listing th button", "Function")
        self.assertEqual(browser.each(NAMES), ["cheap", "dear", "leaf", "main", "serve", "shared"])
        browser.click("#listing th button", "Function")
        browser.click("#listing input")
        browser.type("ea")
        self.assertEqual(browser.each(NAMES), ["leaf", "dear", "cheap"])
        browser.type("libm")
        self.assertEqual(browser.each(NAMES), ["leaf"])

    def test_a_long_table_grows_as_it_scrolls(self):
        browser.open("many.html")
        first = len(browser.each(NAMES))
        browser.click("#listing tr:last-child td.name")
        browser.settle()
        self.assertGreater(len(browser.each(NAMES)), first)
        browser.click("#listing input")
        browser.type("f999")
        self.assertEqual(browser.each(NAMES), ["f999"])

    def test_calls_lead_from_function_to_function(self):
        browser.open("app.html")
        browser.click(NAMES, "shared")
        self.assertEqual(rows(".callers"), [["75.00%", "600", "4", "dear"], ["25.00%", "200", "2", "cheap"]])
        self.assertEqual(rows(".callees"), [["75.00%", "600", "10", "leaf"]])
        self.assertCountEqual(boxes(".match"), [("shared", 60), ("shared", 20)])
        browser.click(".callers td.name", "cheap")
        self.assertEqual(text("#details h2"), "cheap")
        browser.click(".box", "dear")
        self.assertEqual(text("#details h2"), "dear")

    def test_source_and_blocks_carry_their_costs(self):
        browser.open("app.html")
        self.assertEqual(rows(".source")[2:5], [
            ["", "39", "line 39;"],
            ["660", "40", '\tif (a < b) puts("</script>"); // caf\\xe9'],
            ["", "41", "line 41;"]])
        self.assertEqual(rows(".blocks"), [["100.00%", "660", "660", "1", "0x4000  app.c:40  "]])
        browser.click(NAMES, "shared")
        self.assertIn(["600", "", "→ 10 × leaf"], rows(".source"))
        self.assertNotIn("line 39;", pathlib.Path("bare.html").read_text("utf-8"))

    def test_the_keyboard_is_enough(self):
        browser.open("app.html")
        browser.press("Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertIn(("cheap", 100), boxes())
        browser.press("Escape")
        self.assertIn(("cheap", 23), boxes())
        browser.press(*["Tab"] * 7, "ArrowDown")  # past the search field and five headings
        self.assertEqual(text("#details h2"), "main")
        browser.press("Tab", "Enter")
        self.assertEqual(text("#details h2"), "dear")

    def test_themes_follow_the_system_until_switched(self):
        def is_dark():
            colour = browser.evaluate("getComputedStyle(document.body).backgroundColor")
            return int(colour[4:].split(",")[0]) < 128

        for theme in "light", "dark":
            browser.open("app.html", theme)
            self.assertEqual(is_dark(), theme == "dark")
            browser.click("#theme")
            self.assertEqual(is_dark(), theme == "light")

    def test_a_difference_colours_the_path_that_grew(self):
        browser.open("change.html")
        self.assertIn("+300+42.86%", "".join(browser.each(".figures dd")))
        self.assertEqual(rows("#listing")[0][:2], ["+300", "+300"])
        fills = dict(browser.each(".box", "[e.title, getComputedStyle(e).backgroundColor]"))
        _, unchanged, grew = browser.each(".legend i", "e.style.background")
        self.assertEqual((fills["dear"], fills["cheap"]), (grew, unchanged))
        browser.click(".flame input")
        browser.press("Tab", "ArrowDown")
        self.assertIn(("dear", 50), boxes())  # 350 of the base's 700

    def test_names_are_never_markup(self):
        names = {"</script><script>alert(1)</script>", "<img src=x onerror=alert(2)>",
                 "operator<<(a&, b)", "caf\\xe9", "]]><!--"}
        for path in "odd.svg", "odd.html":
            browser.open(path)
            self.assertLessEqual(names, {name for name, _ in boxes()})
            self.assertEqual(browser.each("img"), [])
        self.assertLessEqual(names, set(browser.each(NAMES)))
        self.assertEqual(text("h1"), "<b>&amp;")


unittest.main()
