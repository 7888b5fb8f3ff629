import json

from tests.commands import EXAMPLES, json_lines, termdex


def test_a_new_rule_is_previewed_and_then_rolled_out(store_location, tmp_path):
    where = "--store", store_location[0], "--index", store_location[1]
    (tmp_path / "rules.csv").write_text("always,fundus photographs,retinal image\n")
    rules = "--rules", tmp_path / "rules.csv"
    termdex("index", EXAMPLES, *where)

    preview = termdex("retag", "fundus", *rules, *where, "--dry-run").stdout
    assert preview.startswith("1 paper would be re-tagged.") and "+ retinal image" in preview
    assert termdex("retag", *rules, *where).stderr == "40 re-tagged, 0 rejected.\n"
    assert json.loads(termdex("retag", *rules, *where, "--dry-run", "--json").stdout)["papers"] == 0
    assert termdex("export", *where).stdout.count("retinal image") >= 1


def test_an_attached_index_keeps_its_text_through_a_change_of_rules(cluster, opensearch_url, index_name, tmp_path):
    raw = "<p>The   <b>fundus</b> photographs &amp; more</p>"
    cluster.request("PUT", f"/{index_name}/_doc/1", {"title": "Eyes", "abstract": raw}, refresh="true")
    where = "--store", opensearch_url
    assert termdex("attach", index_name, *where).returncode == 0
    for label in ("retinal image", "eye picture"):
        (tmp_path / "rules.csv").write_text(f"always,fundus photographs,{label}\n")
        done = termdex("retag", *where, "--index", index_name, "--rules", tmp_path / "rules.csv", "--json")
        assert json_lines(done.stdout)[0]["replaced"] == 1
        document = cluster.request("GET", f"/{index_name}/_doc/1")["_source"]
        [at] = next(term["mentions"] for term in document["termdex"]["terms"] if term["key"] == label)
        assert (document["abstract"], raw[at["start"] : at["end"]]) == (raw, "fundus</b> photographs")
