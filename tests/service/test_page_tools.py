"""The parts of the page that do more than browse, in Chromium."""

import json
from urllib.parse import quote

from playwright.sync_api import expect

from tests.commands import EXAMPLES
from tests.service.conftest import TOKEN
from tests.service.running import Service
from tests.service.test_page import heading, link


def test_from_an_empty_store_to_browsing_an_uploaded_file(page, store_location, tmp_path):
    lines = EXAMPLES.read_text(encoding="utf-8").splitlines()[:5]
    export = tmp_path / "my <b>export.jsonl"
    export.write_text("\n".join([*lines, json.dumps({"year": 2020})]), encoding="utf-8")
    with Service("--store", store_location[0], "--index", store_location[1], "--jobs", 1) as service:
        page.goto(service.url)
        expect(heading(page)).to_have_text("No papers yet")
        link(page, "Add an export file").click()
        page.get_by_label("Export files").set_input_files(export)
        expect(page.locator(".jobs")).to_contain_text("5 added, 1 left out")
        page.reload()
        expect(page.locator(".jobs h2")).to_have_text(export.name)
        expect(page.locator(".jobs details")).to_contain_text("line 6")
        link(page, "Browse the papers").click()
        expect(heading(page)).to_have_text("5 papers")
    link(page, "Glossary").click()
    expect(page.locator("main")).to_contain_text("The service does not answer")


def test_pasted_text_is_tagged_and_kept_in_the_address(page, storeless):
    page.goto(f"{storeless.url}/?view=tag")
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".abstract mark").first).to_be_visible()
    page.reload()
    expect(page.locator(".abstract")).to_contain_text("diabetic retinopathy")
    page.get_by_role("textbox").fill("Wir untersuchen die Wirkung von schwarzen Löchern auf die Entstehung der Sterne.")
    expect(page.locator("article")).to_contain_text("German")


def test_the_page_asks_for_the_token(page, guarded):
    page.goto(guarded.url)
    for token, outcome in ("wrong", "That token was refused"), (TOKEN, "15 papers"):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(heading(page)).to_have_text(outcome)


def test_a_link_can_carry_the_token(page, guarded):
    page.goto(f"{guarded.url}/?term=macula#token={quote(TOKEN)}")
    expect(heading(page)).to_have_text("2 papers")
    expect(page).to_have_url(f"{guarded.url}/?term=macula")


def test_the_public_can_search_but_not_add(page, public):
    page.goto(public.url)
    expect(heading(page)).to_have_text("15 papers")
    link(page, "Add papers").click()
    expect(heading(page)).to_have_text("This needs the token")


def test_the_api_page_works_with_no_network(page, storeless):
    page.goto(f"{storeless.url}/docs")
    page.get_by_text("Tag papers without storing them").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("tagged_with")


def test_any_spans_leave_the_text_whole(page, storeless):
    """Seeded spans that nest, cross, repeat and overhang, over astral characters, in any excerpt."""
    page.goto(storeless.url)
    wrong = page.evaluate("""async () => {
      const { highlight } = await import("./page/js/highlight.js");
      let seed = 1;
      const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
      const characters = [..."a𝒙 <b>🧠é&amp; fgh"];
      const span = (start = below(20)) => ({ start, end: start + below(9), term: { key: "k", label: "k" } });
      const example = () => [Array.from({ length: below(7) }, () => span()), below(6), 6 + below(11)];
      return Array.from({ length: 2000 }, example)
        .filter(([spans, from, to]) =>
          highlight(characters, spans, new Set(), [from, to]).textContent !== characters.slice(from, to).join(""));
    }""")
    assert wrong == []
