"""Run by history.bats, where it has written history.html of `known_history`."""

from chromium import Chromium

browser = Chromium()
try:
    for size, pointer in ((1400, 1000), "mouse"), ((390, 844), "touch"):
        browser.open("history.html", size=size)
        browser.settle()
        assert browser.each("#history h2") == ["parse", "print"]
        assert browser.each("#history header .bad") == ["drift +0.45%"]
        assert browser.each("section > figure .mark", "e.classList[1]") == ["bad", "good"] * 2
        assert browser.each("section > figure .readout b") == ["instructions", "steady"] * 2
        assert "syscalls" in browser.each("details .readout b")
        assert browser.each(".step span") == ["Make it slow", "</script><img src=x>"]

        browser.click(".mark.bad", pointer=pointer)
        assert browser.each(".explanation td") == ["parse", "+20,000", "+10.00%"]
        link = browser.evaluate("location.hash")
        browser.click(".step:last-of-type", pointer=pointer)
        assert browser.each(".explanation td") == ["parse", "-10,000", "-4.55%"]
        browser.open(f"history.html{link}", size=size)
        assert "1 could not be counted" in browser.each(".explanation")[0]
        assert browser.evaluate("document.documentElement.scrollWidth") <= size[0]

        browser.press("/")
        browser.type("rin")
        assert browser.each("#history section:not([hidden]) h2") == ["print"]
        assert not browser.problems and not browser.each("img")
finally:
    browser.close()
