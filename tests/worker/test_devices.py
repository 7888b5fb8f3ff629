from termdex.ingest.pool import available_cores
from termdex.tagging.tagger import Tagger
from termdex.worker.devices import Layout, plan


def test_on_the_cpu_the_processes_share_out_the_cores():
    tagger = Tagger(device="cpu")
    processes, threads, _ = plan(tagger, None)
    assert available_cores() < processes <= 2 * available_cores()
    assert threads == 1
    assert plan(tagger, 1) == Layout(processes=1, threads=available_cores(), gpus=[])


def test_processes_take_the_gpus_in_turn():
    layout = Layout(processes=3, threads=1, gpus=["2", "5"])
    assert (layout.device, [layout.gpu(number) for number in range(3)]) == ("cuda", ["2", "5", "2"])
