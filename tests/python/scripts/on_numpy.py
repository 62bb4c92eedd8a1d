"""A variant's name starts with the outcome that it must get."""

import collections
import dataclasses
import os
import signal
import time
import types

import numpy as np
import warpmark

scale = warpmark.Suite("scale", n=[5000])
scale.inputs(lambda n: (np.random.rand(n).astype(np.float32) + 1,))
scale.reference(lambda x: 2 * x)
kept = {}


@scale.variant
def ok_sum(x):
    return x + x


@scale.variant
def ok_same_buffer(x):
    return np.multiply(x, 2, out=kept.setdefault("buffer", np.empty_like(x)))


@scale.variant
def ok_strided_result(x):
    return np.repeat(2 * x, 2)[::2]


@scale.variant
def ok_read_only(x):
    return np.frombuffer((2 * x).tobytes(), np.float32)


@scale.variant
def ok_reads_text(x):
    with open(__file__) as source:
        assert "µs" in source.read()
    return 2 * x


@scale.variant
def wrong_value(x):
    return 2.001 * x


@scale.variant
def wrong_type(x):
    return 2 * x.astype(np.float64)


@scale.variant
def wrong_shape(x):
    return (2 * x)[None]


@scale.variant
def wrong_count(x):
    pass


@scale.variant
def wrong_changes_input(x):
    x *= 2
    return x


@scale.variant
def wrong_stale(x):
    return kept.setdefault("first", 2 * x).copy()


@scale.variant
def wrong_past_the_end(x):
    np.lib.stride_tricks.as_strided(x, (len(x) + 1,))[-1] = 0
    return 2 * x


@scale.variant
def wrong_later(x):
    kept["calls"] = kept.get("calls", 0) + 1
    return 2 * x + (kept["calls"] == 5)


@scale.variant
def warned_remembers(x):
    if x.tobytes() not in kept:
        time.sleep(0.02)
        kept[x.tobytes()] = 2 * x
    return kept[x.tobytes()].copy()


@scale.variant(prepare=lambda x: 2 * x)
def warned_prepares(doubled):
    return doubled.copy()


@scale.variant
def error_raises(x):
    raise ValueError("100% bad,\nin two lines")


class UnprintableError(Exception):
    def __str__(self):
        raise TypeError


@scale.variant
def error_unprintable(x):
    raise UnprintableError


@scale.variant
def error_odd_text(x):
    raise ValueError("a\0b \udc80 é")


@scale.variant
def error_masked(x):
    return np.ma.masked_less(2 * x, 3)


@scale.variant
def error_exits(x):
    raise SystemExit(0)


@scale.variant
def crashed_signal(x):
    os.kill(os.getpid(), signal.SIGSEGV)


@scale.variant
def skipped_by_itself(x):
    warpmark.skip("not today")


# NumPy hands out the small block that was freed last, and no other values expose a stale one.
recycled = warpmark.Suite("recycled")
recycled.inputs(lambda: warpmark.constant(np.random.rand(99)))
recycled.reference(lambda x: 2 * x)


@recycled.variant
def wrong_partly_written(x):
    out = np.empty_like(x)
    np.multiply(x[:-1], 2, out=out[:-1])
    return out


TABLE = np.arange(200.0)
lasting = warpmark.Suite("lasting")
lasting.inputs(lambda: np.random.rand(99))
lasting.reference(lambda x: (x + TABLE[:99], TABLE))
lasting.variant(lambda x: (TABLE[:99] + x, TABLE[:]), name="ok_view")
lasting.variant(lambda x: (TABLE[:99] + x, np.arange(200.0)), name="ok_new")


@dataclasses.dataclass(frozen=True)
class Batch:
    values: np.ndarray
    factor: int = 2


class Named(collections.OrderedDict):
    def first(self):
        return self["a"]


containers = warpmark.Suite("containers")


@containers.inputs
def containers_inputs():
    a, b, c = np.random.rand(3, 99).copy()
    return Batch(a), Named(a=b), collections.UserDict(c=c)


@containers.reference
@containers.variant(name="ok_same")
def combine(batch, named, user):
    return Batch(batch.values * batch.factor), {"b": -named.first(), "c": -user["c"]}


@containers.variant
def wrong_stale_field(batch, named, user):
    return combine(kept.setdefault("batch", Batch(batch.values.copy())), named, user)


@containers.variant
def wrong_stale_item(batch, named, user):
    return combine(batch, named, kept.setdefault("user", {"c": user["c"].copy()}))


@containers.variant
def wrong_keys(batch, named, user):
    return Batch(2 * batch.values), {"x": -named.first(), "y": -user["c"]}


logarithm = warpmark.Suite("logarithm")
logarithm.inputs(lambda: np.random.randn(99))
logarithm.reference(np.log)
logarithm.variant(np.log, name="wrong_nan")

Pair = collections.namedtuple("Pair", "low high")
nested = warpmark.Suite("nested", shape=[(30, 7)], dtype=[np.float16, np.complex64, np.int8])


@nested.inputs
def nested_inputs(shape, dtype):
    values = (100 * np.random.rand(*shape)).astype(dtype)
    return {"pair": Pair(values[::-1, ::2], values.T), "options": {"axis": 0}}


@nested.reference
def nested_reference(pair, options):
    return pair.low.max(**options), {"b": int(pair.high.real.argmax()), "a": pair.high.copy()}


@nested.variant
def ok_views(pair, options):
    assert np.shares_memory(pair.low, pair.high) and pair.low.strides[0] < 0
    return [pair.low.max(0), {"a": pair.high, "b": pair.high.real.argmax()}]


@nested.variant
def wrong_second(pair, options):
    return pair.low.max(0), {"a": pair.high, "b": -1}


update = warpmark.Suite("update")
update.inputs(lambda: (np.random.rand(99), np.random.rand(99)))


@update.reference
def update_reference(x, y):
    y += x


update.variant(lambda x, y: np.add(x, y, out=y), name="ok_in_place")
update.variant(lambda x, y: x + y, name="wrong_leaves_it")

either = warpmark.Suite("either")


@either.inputs
def either_inputs():
    weights = warpmark.constant(np.random.rand(99))
    return weights, warpmark.in_place(np.random.rand(99)), warpmark.output(np.empty(99))


either.reference(lambda w, y, out: y / w)
either.variant(lambda w, y, out: np.divide(y, w, out=y), name="ok_in_place")
either.variant(lambda w, y, out: np.divide(y, w, out=out), name="ok_out")
either.variant(lambda r, y: y * r, name="ok_prepared", prepare=lambda w, y, out: (1 / w, y))
either.variant(lambda w, y, out: out, name="wrong_unwritten")

fill = warpmark.Suite("fill")
fill.inputs(lambda seed: (np.random.default_rng(seed).random(99), warpmark.output(np.empty(99))))
fill.reference(lambda x, out: np.copyto(out, -x), rtol=1e-3)
fill.variant(lambda x, out: np.copyto(out, -1.0001 * x), name="ok_close")
fill.variant(lambda x, out: np.copyto(out[1:], -x[1:]), name="wrong_first_unwritten")

largest = warpmark.Suite("largest")
largest.inputs(lambda: np.random.rand(99))
largest.reference(lambda x: x.argsort()[-5:])
largest.variant(lambda x: (-x).argsort()[:5], name="ok_other_order")
largest.variant(lambda x: x.argsort()[:5], name="wrong_smallest")


@largest.check
def same_values(result, expected, x):
    np.testing.assert_array_equal(np.sort(x[result]), x[expected])


sort = warpmark.Suite("sort")
sort.inputs(lambda: np.random.rand(99))
sort.reference(lambda x: x.sort())
sort.check(lambda result, expected, x: np.array_equal(result, expected))
sort.variant(lambda x: x.sort(kind="stable"), name="ok_stable")
sort.variant(lambda x: x[::-1].sort(), name="wrong_descending")

total = warpmark.Suite("total")
total.inputs(lambda: np.random.rand(99))
total.reference(lambda x: {"sum": np.negative(x, out=x).sum(), "rest": None})
total.check(lambda result, expected, x: np.isclose(result["sum"], expected["sum"]))
total.variant(lambda x: {"sum": np.multiply(x, -1, out=x).sum()}, name="ok_multiply")
total.variant(lambda x: {"sum": -x.sum()}, name="wrong_leaves_argument")

positive = warpmark.Suite("positive")
positive.inputs(lambda: np.random.randn(999))
positive.reference(lambda x: x[x > 0])
positive.variant(lambda x: np.extract(x > 0, x), name="ok_size_follows_values")

spaces = warpmark.Suite("spaces")
spaces.inputs(lambda: (types.SimpleNamespace(x=np.random.rand(99)) for _ in range(2)))
spaces.reference(lambda a, b: types.SimpleNamespace(y=a.x + b.x))
spaces.variant(lambda a, b: {"y": b.x + a.x}, name="ok_dictionary")
spaces.variant(lambda a, b: {"y": kept.setdefault("a", a.x.copy()) + b.x}, name="wrong_stale_name")

if __name__ == "__main__":
    warpmark.main()
