"""Run by report-browser.bats, where it has written the pages: page_test.py BROWSER [TEST...]"""

import importlib
import pathlib
import re
import sys
import unittest
import urllib.parse

BROWSER = sys.argv.pop(1)
NAMES = "#listing td.name"
PHONE, LAPTOP = (390, 844), (1100, 700)

in_one_browser = unittest.skipIf(BROWSER == "firefox", "it tests data more than the browser")


def setUpModule():
    global browser
    browser = getattr(importlib.import_module(BROWSER), BROWSER.title())()
    unittest.addModuleCleanup(browser.close)


def boxes(selector=".box"):
    """The names of the boxes drawn, each with its width in percent of the graph's."""
    return [tuple(box) for box in browser.each(
        selector, "[e.title, Math.round(100 * e.offsetWidth / e.parentNode.offsetWidth)]")]


def text(selector):
    return "".join(browser.each(selector))


def rows(selector):
    return browser.each(f"{selector} tbody tr", "Array.from(e.cells, cell => cell.textContent)")


def address():
    return dict(urllib.parse.parse_qsl(browser.evaluate("location.hash")[1:]))


def in_sight(selector):
    """How many pixels of the first such element's width are in the window, if its top is."""
    return browser.each(selector, """{
        const box = e.getBoundingClientRect();
        const width = Math.min(box.right, innerWidth) - Math.max(box.left, 0);
        return box.top >= 0 && box.top + 10 < innerHeight ? width : 0 }""")[0]


def search(query):
    browser.press("/")
    browser.type(query)


def pick(selector, steps):
    """Moves so many options down a list."""
    browser.each(selector, "e.focus()")
    browser.press(*["ArrowDown"] * steps)


def figures():
    return dict(browser.each(".figures div", "[e.firstChild.textContent, e.lastChild.textContent]"))


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(browser.problems, [])
        others = [url for url in browser.requests if not url.startswith(("file:", "data:"))]
        self.assertEqual(others, [])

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
            search("LEAF")
            self.assertCountEqual(boxes(".match"), [("leaf", 59), ("leaf", 1), ("leaf", 6)])
            self.assertEqual(text(".matched"), "66.00% matched")
            browser.type("leaf|shared")
            self.assertEqual(text(".matched"), "0.00% matched")
            browser.click(".search button")
            self.assertEqual(text(".matched"), "86.00% matched")
            search("(")
            self.assertEqual(text(".matched"), "0.00% matched")
            self.assertEqual(browser.each(".search input", "e.ariaInvalid"), ["true"])

    @in_one_browser
    def test_a_search_matches_names_as_shown(self):
        expected = {"operator()": 1, "alloc": 2, "Catalogue::add": 4, "Catalogue<…>::add(": 4,
                    "operator<<": 8, "vector<int>": 16, "libm": 32, "char_traits": 0, "a.py": 37}
        for path in "names.svg", "names.html":
            browser.open(path)
            for query, percent in expected.items():
                search(query)
                self.assertEqual(text(".matched"), f"{percent}.00% matched", query)
        search("alloc")
        self.assertEqual(browser.each(NAMES), ["malloc"])

    def test_enter_goes_from_match_to_match(self):
        browser.open("app.svg")
        search("shared")
        for parent in "dear", "cheap", "dear":
            browser.press("Enter")
            self.assertLessEqual({(parent, 100), ("shared", 100)}, set(boxes()))
        browser.open("app.html")
        search("ea")
        for name in "leaf", "dear", "cheap":
            browser.press("Enter")
            self.assertEqual((text("#details h2"), text(".status b")), (name, name))

    def test_the_slash_key_works_from_anywhere(self):
        for path, place in ("app.svg", ".box"), ("app.html", NAMES), ("app.html", "#theme"):
            browser.open(path)
            browser.click(place)
            browser.press("/")
            self.assertEqual(browser.each("input:focus", "e.value"), [""])

    def test_links_and_back_restore_what_was_shown(self):
        def shown():
            return (boxes(), boxes(".match"), boxes(".box.chosen"), text("#details"), rows("#listing"),
                    figures(), browser.each("input, select", "e.value"))

        browser.open("app.html")
        seen = [shown()]
        for step in (lambda: pick("#thread", 1), lambda: browser.click(".box", "cheap"),
                     lambda: search("sha"), lambda: browser.click("#listing th button", "Total"),
                     lambda: browser.click(NAMES, "shared")):
            step()
            seen.append(shown())
        self.assertEqual(address(), {"thread": "app (1)", "zoom": "cheap@1", "search": "sha",
                                     "sort": "total", "function": "shared"})
        fragment = browser.evaluate("location.hash")
        for before in reversed(seen[:-1]):
            browser.travel(-1)
            self.assertEqual(shown(), before)
        browser.open("app.html" + fragment)
        self.assertEqual(shown(), seen[-1])

    def test_an_svg_has_an_address_too(self):
        browser.open("app.svg#zoom=shared@2&search=leaf")
        self.assertEqual(boxes(".match"), [("leaf", 5)])
        browser.click(".reset")
        self.assertEqual(address(), {})
        browser.travel(-1)
        self.assertEqual(boxes(".match"), [("leaf", 5)])

    def test_an_svg_is_a_picture_in_an_img(self):
        pathlib.Path("img.html").write_text('<link rel="icon" href="data:,"><img src="odd.svg">')
        browser.open("img.html")
        self.assertEqual(browser.each("img", "e.naturalWidth"), [1200])

    @in_one_browser
    def test_an_address_of_another_profile_gives_the_defaults(self):
        browser.open("app.html")
        whole = boxes(), rows("#listing")
        browser.open("app.html#event=x&thread=x&function=x&zoom=leaf@9&sort=x&widths=constructor&%")
        self.assertEqual((boxes(), rows("#listing")), whole)

    def test_table_and_details_follow_the_thread(self):
        browser.open("app.html")
        pick("#thread", 2)
        self.assertEqual(boxes(), [("all", 100), ("serve", 100), ("leaf", 60)])
        self.assertEqual([row[:5] for row in rows("#listing")], [
            ["60.00%", "60", "60.00%", "3", "leaf"], ["40.00%", "40", "100.00%", "1", "serve"]])
        self.assertEqual(rows(".callers"), [["100.00%", "60", "3", "serve"]])
        self.assertIn("of all threads", text("#details .caveat"))
        browser.open("app.html#thread=worker (2)&function=dear")
        self.assertIn("It has no Ir in worker (2).", text("#details"))

    @in_one_browser
    def test_a_frame_under_a_thread_chooses_that_thread(self):
        browser.open("apart.html")
        browser.click(".box", "serve")
        self.assertEqual(address(), {"thread": "worker (2)", "zoom": "serve@1", "function": "serve"})
        self.assertEqual(browser.each(NAMES), ["leaf", "serve"])

    @in_one_browser
    def test_each_event_has_the_total_that_callgrind_gave(self):
        profile = pathlib.Path("cache.out").read_text()
        events, totals = (re.search(f"^{key}: (.*)", profile, re.M)[1].split()
                          for key in ("events", "totals"))
        browser.open("cache.html")
        derived = ["cycles", "l1-misses", "ll-misses"]
        self.assertEqual(len(browser.each("#event option")), len(events + derived))
        for event, total in zip(events[1:], totals[1:], strict=True):
            pick("#event", 1)
            self.assertEqual(address(), {"event": event})
            self.assertEqual(text(".status span").split(" · ")[0], f"{int(total):,} {event}")

    @in_one_browser
    def test_another_event_keeps_the_function_and_zoom(self):
        browser.open("events.html#zoom=scan@1&function=scan")
        self.assertEqual(figures()["Change"], "-10 (-10.00%)")
        pick("#event", 1)
        self.assertEqual(figures()["Change"], "+7 (+700.00%)")
        self.assertCountEqual(boxes(), [("all", 100), ("main", 100), ("scan", 100)])
        self.assertEqual(rows("#listing")[0][::4], ["+7", "scan"])  # with no misses before, yet not new
        self.assertIn(["7", "2", ""], rows(".source"))
        self.assertIn("Dw is left out", text(".caveat"))

    @in_one_browser
    def test_an_inlined_function_can_be_found_and_opened(self):
        browser.open("inlined.html")
        self.assertEqual(browser.each("#listing .tag"), [])
        search("spin")
        browser.press("Enter")
        self.assertEqual(browser.each(NAMES), ["spininlined"])
        self.assertEqual([row[::3] for row in rows(".inlined-into")], [["100.00%", "main"]])
        self.assertEqual([row[2:] for row in rows(".callees")], [["1,000", "step"]])
        self.assertIn("step();", text(".source"))
        browser.click(".inlined-into td.name")
        self.assertEqual(text(".inlined-here td.name"), "spininlined")
        browser.click(".box", "spin")
        self.assertEqual(text("#details h2"), "spininlined")

    def test_graph_and_table_show_what_the_other_chose(self):
        browser.open("app.html#zoom=cheap@1")
        browser.click(NAMES, "leaf")
        self.assertEqual(boxes(".box.chosen"), [("leaf", 4)])
        browser.click(NAMES, "serve")
        self.assertEqual(boxes(".box.chosen"), [("serve", 10)])
        browser.open("many.html#sort=name")
        browser.click(".box", "f500 and more")
        self.assertEqual(text("tr[aria-current] .name"), "f500 and more")
        self.assertTrue(in_sight("tr[aria-current]"))
        browser.click("#listing tbody tr:first-child td.name")  # too narrow to have been drawn
        self.assertEqual(boxes(".box.chosen"), [(text("#details h2"), 100)])
        self.assertGreater(len(browser.each(NAMES)), 100)  # the table grew upward

    def test_a_laptop_shows_the_details_beside_the_row(self):
        browser.open("app.html", size=LAPTOP)
        browser.click(NAMES, "serve")
        self.assertEqual(text("#details h2"), "serve")
        self.assertTrue(in_sight("#details h2"))

    def test_a_phone_shows_names(self):
        for path, name in ("names.html", NAMES), ("change.html", NAMES), ("gate.html", "td.name"):
            browser.open(path, size=PHONE)
            self.assertGreater(in_sight(name), 150, path)
            self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 390)
        for path in "app.svg", "app.html":
            browser.open(path, size=PHONE)
            browser.click(".box", "serve", "touch")
            self.assertEqual(text(".status b"), "serve")
            self.assertGreater(in_sight(".status b"), 30)
        self.assertTrue(in_sight("#details h2"))
        self.assertFalse(in_sight(".callees td.name"))
        browser.click("#details header button", pointer="touch")
        self.assertGreater(in_sight(".callees td.name"), 150)

    @in_one_browser
    def test_the_table_sorts_and_searches(self):
        browser.open("app.html")
        self.assertEqual(rows("#listing")[0], ["66.00%", "660", "66.00%", "13", "leaf", "libm.so"])
        browser.click("#listing th button", "Total")
        self.assertEqual(browser.each(NAMES), ["main", "shared", "leaf", "dear", "cheap", "serve"])
        browser.click("#listing th button", "Function")
        self.assertEqual(browser.each(NAMES), ["cheap", "dear", "leaf", "main", "serve", "shared"])
        browser.click("#listing th button", "Function")
        search("ea")
        self.assertEqual(browser.each(NAMES), ["leaf", "dear", "cheap"])
        browser.type("libm")
        self.assertEqual(browser.each(NAMES), ["leaf"])

    def test_a_long_table_grows_as_it_scrolls(self):
        browser.open("many.html")
        first = len(browser.each(NAMES))
        browser.click("#listing tr:last-child td.name")
        browser.settle()
        self.assertGreater(len(browser.each(NAMES)), first)
        search("f999")
        self.assertEqual(browser.each(NAMES), ["f999"])

    @in_one_browser
    def test_calls_lead_from_function_to_function(self):
        browser.open("app.html")
        browser.click(NAMES, "shared")
        self.assertEqual(rows(".callers"), [["75.00%", "600", "4", "dear"], ["25.00%", "200", "2", "cheap"]])
        self.assertEqual(rows(".callees"), [["75.00%", "600", "10", "leaf"]])
        self.assertCountEqual(boxes(".box.chosen"), [("shared", 60), ("shared", 20)])
        browser.click(".callers td.name", "cheap")
        self.assertEqual(text("#details h2"), "cheap")
        browser.click(".box", "dear")
        self.assertEqual(text("#details h2"), "dear")

    @in_one_browser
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
        browser.press("/", *["Tab"] * 3, "ArrowDown", "ArrowDown", "ArrowRight", "Enter")
        self.assertIn(("cheap", 100), boxes())
        browser.press("Escape")
        self.assertIn(("cheap", 23), boxes())
        browser.press(*["Tab"] * 7, "ArrowDown")  # past six headings
        self.assertEqual(text("#details h2"), "shared")
        browser.press("Tab", "Enter")
        self.assertEqual(text("#details h2"), "dear")

    @unittest.skipIf(BROWSER == "firefox", "it cannot be told to prefer a theme")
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
        self.assertEqual(figures()["Change"], "+300 (+42.86%)")
        self.assertEqual(text(".base"), "Against base.out (./app)")
        self.assertEqual(rows("#listing")[0][:2], ["+300", "+300"])
        fills = dict(browser.each(".box", "[e.title, getComputedStyle(e).backgroundColor]"))
        _, unchanged, grew = browser.each(".legend i", "e.style.background")
        self.assertEqual((fills["dear"], fills["cheap"]), (grew, unchanged))
        pick(".flame select", 1)
        self.assertIn(("dear", 50), boxes())  # 350 of the base's 700
        browser.press("ArrowDown")
        self.assertEqual(boxes(), [(name, 100) for name in ("all", "main", "dear", "shared", "leaf")])

    @in_one_browser
    def test_a_difference_ranks_by_size_and_marks_new_and_gone(self):
        browser.open("swap.html")
        self.assertEqual([row[::4] for row in rows("#listing")[:3]],
                         [["-500", "oldgone"], ["+300", "youngnew"], ["-20", "main"]])
        browser.click(NAMES, "old")
        self.assertEqual((address()["widths"], boxes(".box.chosen")), ("before", [("old", 83)]))

    def test_outer_frames_are_folded_until_asked_for(self):
        for path in "deep.html", "deep.svg":
            browser.open(path)
            folded = [("all", 100), ("main", 98), ("left", 60), ("ns::Box<a::B>::right", 38)]
            self.assertEqual(boxes(), folded)
            pick(".viewport", 2)
            self.assertEqual(text(".status b"), "left")
            browser.press("ArrowUp", "ArrowUp")
            self.assertEqual(text(".status b"), "all")
            self.assertEqual(text(".canvas button"), "⋮ 5 outer frames")
            browser.press("Tab", "Enter")
            self.assertCountEqual(boxes(), [*folded, ("exit", 2), *((name, 100) for name in "abcde")])
            browser.click(".reset")
            self.assertEqual(boxes(), folded)

    @in_one_browser
    def test_a_qualifier_is_set_apart(self):
        browser.open("deep.html")
        self.assertEqual(text("#listing .qualifier"), "ns::Box<a::B>::")

    @in_one_browser
    def test_a_filter_leaves_blocks_their_share_of_the_whole_run(self):
        browser.open("focused.html")
        self.assertIn("Self 590", text(".facts"))
        self.assertEqual(rows(".blocks")[0][:2], ["100.00%", "660"])
        self.assertIn("of the whole run", text("#details .caveat"))

    @in_one_browser
    def test_a_function_shows_its_change_by_line_and_by_instruction(self):
        browser.open("code.html")
        [(change, _, _, line)] = rows(".changed-lines")
        self.assertEqual((change, line), ("+1", 'code.c:3 (was 2)__asm__("nop; nop"); /* <b> */'))
        self.assertEqual(browser.each(".instructions td.code.bad"), ["+ nop"])
        self.assertEqual(browser.each(".instructions:not([open]) td.code").count("  nop"), 2)
        browser.open("no-code.html")
        self.assertEqual(rows(".changed-lines")[0][3], "code.c:3 (was 2)")
        self.assertEqual(browser.each(".instructions"), [])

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
        self.assertEqual(text("h3[aria-current]"), "z <img src=x> #1")
        browser.travel(-1)
        browser.settle()
        self.assertTrue(in_sight("tr:last-child a"))
        browser.travel(1)
        browser.click(last, "dear")
        self.assertIn("650 Ir · 65.00% · +300 (+85.71%)", text(".flame:last-child .status"))
        self.assertEqual(browser.each("img"), [])
        browser.open("gate.html" + browser.evaluate("location.hash"))
        self.assertIn(("dear", 100), boxes(last))
        self.assertTrue(in_sight("h3[aria-current]"))
        search("serve")
        browser.press("Enter")
        self.assertEqual(address()["zoom:b0"], "serve@1")
        self.assertTrue(in_sight(".flame .match"))

    def test_a_gate_opens_long_names_and_the_rest_of_a_table(self):
        def functions():
            return browser.each("h3 ~ table tr:not([hidden]) td.name")

        browser.open("long.html")
        self.assertEqual(functions()[0], "void fill<…>(…) (app.c)")
        browser.click("td abbr")
        self.assertEqual(functions()[0], f"void fill<{'T' * 100}>(int) (app.c)")
        self.assertEqual(functions()[8:], ["33 more"])
        browser.click(".more button")
        self.assertEqual(functions()[1:], [f"f{cost} (app.c)" for cost in range(40, 0, -1)])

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
