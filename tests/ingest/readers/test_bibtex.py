def test_braces_and_tex_go_but_formulas_and_dollars_stay(records):
    [paper] = records(r"""@article{a, title = {{B}ayesian {M}{\"o}bius $\mathcal{O}(n^{2})$},
        abstract = {Costs \$5, or 10\% of \$50.},
        author = {{Research and Development Group} and {\'A}uthor, B and others},
        keywords = {one, two
        words}}""")
    assert (paper.title, paper.abstract) == (r"Bayesian Möbius $\mathcal{O}(n^{2})$", "Costs $5, or 10% of $50.")
    assert (paper.authors, paper.keywords) == (["Research and Development Group", "Áuthor, B"], ["one", "two words"])


def test_no_entry_vanishes_for_its_type_key_or_repeated_field(records):
    found = records(
        "@online{k, title={One}}\n@Book(k, TITLE={Two}, note={a}, note={b})\n"
        "@misc{k, title={Three}}@misc{k, title={Four}}"
        "\n@misc{,\n title={Five}}\n@ARTICLE{Author A 2020,\n title={Six}}\n@comment{jabref-meta: x;}"
    )
    assert [paper.title for paper in found] == ["One", "Two", "Three", "Four", "Five", "Six"]
    assert len({paper.id for paper in found}) == 6


def test_a_broken_entry_is_reported_and_the_next_is_read(outline):
    one, broken, three = outline("@misc{a, title={One}}\n@misc{b, title={Two {open}}\n@misc{c, title={Three}}\n")
    assert (one, three) == ("One", "Three")
    assert broken.startswith("line 2: not valid BibTeX")


def test_strings_are_filled_in_and_joined(records):
    [paper] = records('@string{J = "Example Journal"}\n@article{a, title = "C#" # { in } # j, journal = J}')
    assert (paper.title, paper.venue) == ("C# in Example Journal", "Example Journal")


def test_an_eprint_is_an_identifier(records):
    [paper] = records("@misc{a, title={T}, eprint={2101.00001v2}, archivePrefix={arXiv}}")
    assert paper.id == "arxiv:2101.00001"
