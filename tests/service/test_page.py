"""Browsing, in Chromium, on both stores."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.service.collection import HOSTILE

RETINA = "/?view=paper&id=doi:10.1234/retina"


def heading(page):
    return page.get_by_role("heading", level=1)


def link(page, name):
    return page.get_by_role("link", name=name, exact=isinstance(name, str))


def test_terms_are_included_and_excluded_and_history_follows(page, service):
    page.goto(service.url)
    page.locator(".terms .value", has_text="black hole").click()
    expect(heading(page)).to_have_text("12 papers")
    link(page, "Exclude quasar").click()
    expect(heading(page)).to_have_text("6 papers")
    expect(page).to_have_url(f"{service.url}/?term=black+hole&not_term=quasar")
    page.go_back()
    expect(heading(page)).to_have_text("12 papers")
    page.go_forward()
    page.reload()
    link(page, "Remove black hole").click()
    expect(heading(page)).to_have_text("9 papers")


def test_search_by_keyboard_alone(page, service):
    page.goto(service.url)
    expect(heading(page)).to_have_text("15 papers")
    page.keyboard.type("/cnn")
    expect(page.get_by_role("option")).to_contain_text(["convolutional neural network"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("1 paper")
    link(page, "Skip to the content").press("Enter")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Reading the retina")


def test_words_are_searched_and_an_abbreviation_offers_its_long_form(page, service):
    page.goto(service.url)
    page.get_by_role("combobox").fill("CNN")
    page.keyboard.press("Enter")
    expect(page.locator(".abstract b")).to_have_text("CNN")
    page.locator(".offers").get_by_role("link").click()
    expect(page).to_have_url(f"{service.url}/?term=convolutional+neural+network")


def test_years_and_other_facets_narrow(page, service):
    page.goto(service.url)
    page.locator(".bar").nth(9).drag_to(page.locator(".bar").last)
    expect(heading(page)).to_have_text("6 papers")
    link(page, "2021: 2 papers").click()
    expect(heading(page)).to_have_text("2 papers")
    page.get_by_label("From year").fill("2015")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("10 papers")
    for category, total in ("medicine", "2 papers"), ("astronomy", "9 papers"):
        page.locator("aside .value", has_text=category).click()
        expect(heading(page)).to_have_text(total)


def test_pages_turn(page, service):
    page.goto(service.url)
    link(page, "Next").click()
    expect(page.locator(".pager")).to_contain_text("11–15 of 15")
    expect(page.locator("article")).to_have_count(5)
    page.get_by_role("button", name="Previous").click()
    expect(page.locator("article")).to_have_count(10)


def test_mentions_nest_after_astral_characters_and_can_be_clicked(page, service):
    page.goto(f"{service.url}/?venue=Journal+A")
    page.get_by_role("button", name="Read all").click()
    marked = ["convolutional neural network", "neural network", "CNN", "diabetic retinopathy", "macula"]
    expect(page.locator(".abstract mark")).to_have_text(marked)
    page.locator("mark mark").click()
    expect(page).to_have_url(re.compile("term=neural\\+network"))


def test_the_excerpt_reaches_a_late_mention(page, service):
    page.goto(f"{service.url}/?venue=Journal+A&term=Macula")
    expect(page.locator(".abstract mark.chosen")).to_have_text("macula")


def test_a_term_has_its_own_view(page, service):
    page.goto(service.url)
    link(page, "About black hole").click()
    expect(page.locator(".facts")).to_contain_text("Black holes")
    expect(page.locator(".concordance mark")).to_have_count(12)
    expect(page.locator(".side")).to_contain_text("accretion disk")
    link(page, "Share").click()
    expect(page.locator(".trend")).to_contain_text("Highest in 2018: 1 paper, 100% of all")
    link(page, "2021: 1 paper, 50% of all").click()
    expect(heading(page)).to_have_text("1 paper")


def test_a_paper_shows_the_papers_like_it(page, service):
    page.goto(service.url + RETINA)
    expect(page.locator(".papers h3")).to_have_text(["Screening for diabetic retinopathy"])
    expect(link(page, re.compile("doi.org"))).to_have_attribute("href", "https://doi.org/10.1234/retina")


def test_the_glossary_follows_the_search(page, service):
    page.goto(f"{service.url}/?category=astronomy")
    expect(heading(page)).to_have_text("12 papers")
    link(page, "Glossary").click()
    expect(page.locator("tbody tr")).to_have_count(3)


def test_results_are_exported(page, service):
    page.goto(f"{service.url}/?term=macula")
    for name in ("CSV", "RIS"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Export as {name}").click()
        expected = service.http.get(f"/export?term=macula&format={name.lower()}").content
        assert Path(download.value.path()).read_bytes() == expected


def test_markup_in_a_paper_stays_text(page, service):
    for query in (
        "q=markup",
        "view=paper&id=hostile",
        "view=term&key=<b>bold term</b>",
        "view=glossary",
        f"q={HOSTILE}",
    ):
        page.goto(f"{service.url}/?{query}")
        expect(page.locator("main")).to_contain_text("</script>")
        expect(page.locator("main img, main script, a[href^=javascript]")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "title", "help"),
    [
        ("q=retinopatyh", "No papers match", "diabetic retinopathy"),
        ("term=quasar&term=macula", "No papers match", "Take one off"),
        ("year_from=soon", "That cannot be searched", "year_from"),
        ("view=term&key=unheard", "No such term", "Search for the words"),
        ("view=paper&id=none", "Not found", "Show all papers"),
    ],
)
def test_a_dead_end_says_why_and_offers_a_way_on(page, service, query, title, help):
    page.goto(f"{service.url}/?{query}")
    expect(heading(page)).to_have_text(title)
    expect(page.locator("main")).to_contain_text(help)


def test_on_a_phone_in_the_dark(page, service):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in (RETINA, "/?view=term&key=black+hole", "/?view=glossary", "/?view=tag", "/?view=upload", "/"):
        page.goto(service.url + path)
        expect(heading(page)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 23, 25)")
    page.locator("aside summary").click()
    page.locator(".terms .value", has_text="black hole").click()
    expect(heading(page)).to_have_text("12 papers")
