from tests.ingest.readers.samples import sample


def test_counters_stray_tags_and_byte_order_marks_between_records(outline):
    one, two = sample("ris", "One"), sample("ris", "Two")
    text = f"\ufeffProvider: X\n\n1.\n{one}\nLink to the record: here\nN1  - stray\n\n2.\n{two}\ufeff{one}"
    assert outline(text) == ["One", "Two", "One"]


def test_an_empty_tag_does_not_join_the_field_before_it(records):
    [paper] = records("TY  - JOUR\nTI  - Title\nAU  -\nAB  - Text\nN1  -\nKW  - \nER  -")
    assert (paper.title, paper.abstract, paper.authors, paper.keywords) == ("Title", "Text", [], [])


def test_continued_lines_and_repeated_tags(records):
    [paper] = records("TY  - JOUR\nAB  - One\nER goes on\nAB  - Two\nKW  - a b\nc\nKW  - d; e\nVL  - 3\nER  - \n")
    assert (paper.abstract, paper.keywords) == ("One ER goes on\n\nTwo", ["a b", "c", "d", "e"])
    assert paper.extra == {"VL": "3"}


def test_a_missing_end_tag_does_not_merge_two_records(outline):
    assert outline("TY  - JOUR\nTI  - One\nTY  - JOUR\nTI  - Two\nER  - \n") == ["One", "Two"]


def test_a_record_with_no_text_is_reported_with_its_line(outline):
    found = outline("TY  - JOUR\nTI  - One\nER  - \n\nTY  - JOUR\nAB  - [No abstract available]\nER  - \n")
    assert found == ["One", "line 5: the record has no title and no abstract"]


def test_web_of_science_lists_authors_by_line_but_wraps_keywords(records):
    [paper] = records("FN X\nVR 1.0\nPT J\nAU Author, A\n   Author, B\nTI A\n   title\nDE one; two\n   words\nER\nEF")
    assert (paper.title, paper.authors, paper.keywords) == ("A title", ["Author, A", "Author, B"], ["one", "two words"])


def test_medline_headings_lose_their_qualifiers(records):
    [paper] = records("PMID- 1\nTI  - T\nMH  - *Brain\n      Ischemia/*therapy\nAID - S01 [pii]\n")
    assert (paper.id, paper.categories) == ("pmid:1", ["Brain Ischemia"])


def test_an_english_abstract_of_a_foreign_article_is_english(records):
    english, french = records(
        "PMID- 1\nAB  - We study the growth of stem cells in the liver.\nLA  - ger\n\n"
        "PMID- 2\nAB  - Nous étudions la croissance des cellules souches dans le foie.\nLA  - fre\n"
    )
    assert (english.language, english.extra, french.language) == ("en", {"article_language": "ger"}, "fre")
