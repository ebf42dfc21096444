"""The page of `inspect --html`, in a browser. Screenshots are left in the build folder."""
import re

import pytest

import harness
from cli.browser import Browser

pytestmark = pytest.mark.slow

SOURCE_LINES = ".pane:first-child .line"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    running = Browser(tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "row_sums.html"
    harness.crosswarp("inspect", "examples/row_sums.cu", "-t", "cuda", "-t", "hip", "-t", "opencl",
                      "--html", path, cwd=harness.ROOT)
    return path


@pytest.fixture(autouse=True)
def no_script_fails_or_fetches(browser):
    yield
    assert browser.seen("Runtime.exceptionThrown") == []
    assert len(browser.seen("Network.requestWillBeSent")) <= 1


def test_the_source_stands_beside_the_outputs(browser, page):
    browser.open(page, width=2400)
    assert browser.texts(".bar h2") == ["Source", "cuda:sm_90", "hip:gfx90a", "opencl:1.2"]
    assert browser.texts(SOURCE_LINES) == (harness.ROOT / "examples/row_sums.cu").read_text().splitlines()
    assert "__kernel" in browser.texts(".keyword") and "threadIdx" in browser.texts(".builtin")
    assert browser.texts("#facts h2") == ["row_sums"]
    assert any("predicated" in note for note in browser.texts(".line + .note"))
    browser.point_at("#targets button", "opencl", clicks=True)
    assert "opencl:1.2" not in browser.texts(".bar h2")
    assert not any("opencl" in note for note in browser.texts(".note"))


def test_pointing_marks_the_counterparts(browser, page):
    browser.open(page, width=2400)
    for lines in (SOURCE_LINES, ".pane:last-child .line"):
        browser.point_at("h1", "")
        assert browser.texts(".pointed") == []
        browser.point_at(lines, "sums[row] =")
        assert [line.strip() for line in browser.texts(".pointed")].count("sums[row] = sum;") == 4


def test_it_works_by_keyboard(browser, page):
    browser.open(page, width=1000)
    source = browser.texts(SOURCE_LINES)
    browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    assert browser.texts(f"{SOURCE_LINES}.chosen") == [source[1]]
    browser.press("End")
    assert browser.texts(f"{SOURCE_LINES}.chosen") == [source[-1]]
    browser.press("n")
    assert browser.texts(".chosen + .note")
    browser.press("ArrowRight")
    assert browser.evaluate("document.activeElement.ariaLabel") == "opencl:1.2"

    browser.open(page, width=1000)
    browser.press("Tab", "Enter")
    assert browser.texts(".bar h2") == ["Source", "cuda:sm_90", "opencl:1.2"]


@pytest.mark.parametrize("target, button, mark", [("cuda", "PTX", ".entry"), ("hip", "Assembly", "s_endpgm")])
def test_assembly_is_a_click_away(browser, page, target, button, mark):
    harness.need_compiler(target)
    browser.open(page, width=2400)
    assert mark not in "".join(browser.texts(".line"))
    browser.point_at(".bar button", button, clicks=True)
    assert mark in "".join(browser.texts(".line"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_the_button(browser, page, scheme):
    def is_dark():
        colour = browser.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 128

    browser.open(page, scheme=scheme)
    assert is_dark() == (scheme == "dark")
    browser.point_at(SOURCE_LINES, "__shfl_down_sync", clicks=True)
    browser.screenshot(harness.BUILD / f"inspect-{scheme}.png")
    browser.point_at("#theme", "", clicks=True)
    assert is_dark() != (scheme == "dark")


def test_a_narrow_window_does_not_overflow(browser, page):
    browser.open(page, width=390, height=800)
    assert browser.evaluate("document.documentElement.scrollWidth") == 390


def test_source_text_stays_text(browser, work):
    markup = "</script><!--<script><img src=x onerror=window.ran=1> &amp; @report@ \u2028é"
    lines = [f"// {markup}", f"#warning {markup}", f'__global__ void k() {{ printf("{markup}"); }}']
    file = work.write("<b>k&.cu", "\r\n".join(lines))
    harness.crosswarp("inspect", file.name, "--no-compile", "--html", "page.html", cwd=work.folder)
    browser.open(work.folder / "page.html")
    assert browser.texts(SOURCE_LINES) == lines and browser.texts("h1") == [file.name]
    assert any("<img" in note for note in browser.texts(".note"))
    assert browser.evaluate("[window.ran ?? 0, document.images.length]") == [0, 0]


def test_headers_and_refusals_are_shown(browser, work):
    work.write("smid.h", '__device__ int smid() {\n    int r;\n    asm("mov.u32 %0, %%smid;" : "=r"(r));\n'
                         "    return r;\n}\n")
    work.write("k.cu", '#include "smid.h"\n__global__ void k(int *r) { *r = smid(); }\n')
    harness.crosswarp("inspect", "k.cu", "--no-compile", "--html", "page.html", cwd=work.folder)
    browser.open(work.folder / "page.html", width=2400)
    assert [name[-6:] for name in browser.texts(".file")] == ["smid.h"]
    assert browser.texts(".bar span").count("refused") == 3
    call, inclusion, assembly = sorted(browser.texts(".line:has(+ .problem)"), reverse=True)
    assert "smid();" in call and "#include" in inclusion and "asm(" in assembly
