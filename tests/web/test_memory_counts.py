from types import SimpleNamespace

from flask_intake.web import memory_counts


def test_a_count_lasts_for_its_window_and_is_then_forgotten(monkeypatch):
    clock = SimpleNamespace(time=lambda: 1000)
    monkeypatch.setattr(memory_counts, "time", clock)
    counts = memory_counts.MemoryCounts()
    assert [counts.incr("hourly", 3600), counts.incr("brief", 10), counts.incr("brief", 10)] == [1, 1, 2]
    clock.time = lambda: 1010
    assert (counts.incr("brief", 10), counts.get_expiry("brief")) == (1, 1020)
    clock.time = lambda: 2000
    assert (counts.incr("hourly", 3600), counts.get_expiry("hourly")) == (2, 4600)
    assert list(counts._windows) == ["hourly"]
