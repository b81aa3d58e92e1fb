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
        browser.press("ArrowDown")
        self.assertEqual(boxes(), [(name, 100) for name in ("all", "main", "dear", "shared", "leaf")])

    def test_outer_frames_are_folded_until_asked_for(self):
        for path in "deep.html", "deep.svg":
            browser.open(path)
            folded = [("all", 100), ("main", 98), ("left", 60), ("ns::Box<a::B>::right", 38)]
            self.assertEqual(boxes(), folded)
            browser.click(".flame input")
            browser.press("Tab", "ArrowDown", "ArrowDown")
            self.assertEqual(text(".status b"), "left")
            browser.press("ArrowUp", "ArrowUp")
            self.assertEqual(text(".status b"), "all")
            self.assertEqual(text(".canvas button"), "⋮ 5 outer frames")
            browser.press("Tab", "Enter")
            self.assertCountEqual(boxes(), [*folded, ("exit", 2), *((name, 100) for name in "abcde")])
            browser.click(".reset")
            self.assertEqual(boxes(), folded)

    def test_a_qualifier_is_set_apart(self):
        browser.open("deep.html")
        self.assertEqual(text("#listing .qualifier"), "ns::Box<a::B>::")

    def test_a_filter_leaves_blocks_their_share_of_the_whole_run(self):
        browser.open("focused.html")
        self.assertIn("self 590", text("#details > p"))
        self.assertEqual(rows(".blocks")[0][:2], ["100.00%", "660"])
        self.assertIn("of the whole run", text("#details .caveat"))

    def test_a_gate_draws_each_graph_once_it_is_near(self):
        def wait_for(selector):
            browser.evaluate(f"""new Promise(done => setInterval(
                () => document.querySelector('{selector}') && done(), 10))""")

        last = ".flame:last-child .box"
        browser.open("gate.html")
        self.assertEqual(browser.each(".figures dd"), ["Failed", "30"])
        wait_for(".box")
        self.assertEqual((len(browser.each(".flame")), boxes(last)), (30, []))
        browser.click("td a", "z <img src=x> #1")
        wait_for(last)
        self.assertEqual(text(":target"), "z <img src=x> #1")
        browser.click(last, "dear")
        self.assertIn("650 Ir · 65.00% · +300 (+85.71%)", text(".flame:last-child .status"))
        self.assertEqual(browser.each("img"), [])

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
