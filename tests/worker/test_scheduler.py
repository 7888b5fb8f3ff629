import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from termdex.errors import InputError
from termdex.worker.failures import Failures
from termdex.worker.scheduler import Retagger, parse_cron
from tests.worker.site import papers, stop, until


def test_two_schedulers_roll_new_rules_out_once(site):
    site.run("index", "-", "--broker", "", records=papers(300))
    rules, fingerprint = site.rules()
    site.worker("--rules", rules)
    schedulers = [site.start("scheduler", "--cron", 1) for _ in range(2)]
    until(lambda: any("re-tag done" in scheduler.log.read_text() for scheduler in schedulers))
    until(lambda: len(site.status()["schedulers"]) == 2)
    for scheduler in schedulers:
        stop(scheduler)
        assert all(json.loads(line)["level"] == "INFO" for line in scheduler.log.read_text().splitlines())
    assert site.fingerprints() == {fingerprint}
    assert sum(site.ledger.totals().values()) == 300


def test_a_roll_out_waits_for_all_workers_and_old_ones_never_undo_it(site):
    site.run("index", "-", "--broker", "", records=papers(300, p5="RAISE"))
    rules, fingerprint = site.rules()
    retagger = Retagger(site.broker, site.store, None)
    old, new = site.worker(), site.worker("--rules", rules)
    retagger.run()
    assert site.fingerprints() == {site.fingerprint}

    stop(old)
    with ThreadPoolExecutor() as overlapping:
        list(overlapping.map(lambda _: retagger.run(), range(2)))
    assert sum(site.ledger.totals().values()) == 300
    assert Failures(site.broker).count() == 1

    site.worker()
    retagger.run()
    stop(new)
    retagger.run()
    assert site.store.wanted_fingerprint() == fingerprint
    assert [paper.id for paper in site.stored().values() if paper.tagged_with != fingerprint] == ["p5"]


def test_cron_expressions_mean_what_they_do_to_cron():
    (nightly,) = parse_cron(" 30  2 * * 5-7")
    assert (nightly.minute, nightly.hour, nightly.day_of_week) == ({30}, {2}, {5, 6, 0})
    by_day, by_weekday = parse_cron("0 0 1 * mon")
    assert (by_day.day_of_month, len(by_day.day_of_week)) == ({1}, 7)
    assert (len(by_weekday.day_of_month), by_weekday.day_of_week) == (31, {1})


@pytest.mark.parametrize("expression", ["", "* * * *", "61 * * * *", "*/0 * * * *", "0 0 31 2 *", "a b c d e"])
def test_a_cron_expression_that_never_fires_is_refused(expression):
    with pytest.raises(InputError, match="five fields"):
        parse_cron(expression)
