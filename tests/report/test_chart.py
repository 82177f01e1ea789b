import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.engine.result import Figure, Series
from grader.report import chart

LAMBDAS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]


def laid_out(*series):
    return chart.lay_out(Figure("title", "x", "y", list(series)))


def coordinates(trace):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML](\S+) ([-\d.]+)", trace.line)]


def test_a_lambda_sweep_is_spread_out_with_zero_first():
    drawn = laid_out(Series("validation", LAMBDAS, list(range(10))))
    xs = [x for x, _ in coordinates(drawn.traces[0])]
    assert min(right - left for left, right in zip(xs, xs[1:])) > chart.WIDTH / 15
    assert [label for _, label in drawn.x_ticks] == ["0", "0.001", "0.01", "0.1", "1", "10"]
    assert drawn.x_label == "x (log scale)"


@pytest.mark.parametrize("xs", [[1, 2, 3], list(range(1, 13)), [at / 10 for at in range(300)], [-48, -5, 1, 37]])
def test_even_steps_keep_a_linear_axis(xs):
    assert laid_out(Series("a", xs, xs)).x_label == "x"


def test_a_students_outlier_is_clipped_and_named():
    expected, student = laid_out(
        Series("a", [1, 2, 3, 4], [10, 20, 30, 40], "expected"), Series("a", [1, 2, 3, 4], [20, 40, 3e12, 80])
    ).traces
    heights = [y for _, y in coordinates(expected)]
    assert max(heights) - min(heights) > chart.HEIGHT / 3
    assert student.marks.count("M") == 3 and student.arrows.count("M") == 1
    assert "3e+12" in student.remark and not expected.remark


def test_expected_values_over_many_decades_get_a_log_axis():
    drawn = laid_out(Series("a", list(range(8)), [1e-25, 22, 7, 5, 9, 30, 400, 2e5], "expected"))
    assert drawn.y_label == "y (log scale)"
    assert drawn.traces[0].marks.count("M") == 7


def test_a_missing_value_breaks_the_line():
    (trace,) = laid_out(Series("a", [1, 2, 3, 4, 5], [1, 2, None, 4, 5])).traces
    assert re.findall("[ML]", trace.line) == ["M", "L", "M", "L"]
    assert "1 of 5" in trace.remark


def test_nothing_finite_is_no_chart():
    assert laid_out(Series("a", [1, 2], [None, math.inf])) is None


def test_a_long_series_is_thinned():
    xs = list(range(100_000))
    assert 250 <= len(coordinates(laid_out(Series("a", xs, xs)).traces[0])) <= 500


any_series = st.builds(
    Series,
    st.just("a"),
    st.lists(st.floats(), max_size=8),
    st.lists(st.none() | st.floats(), max_size=8),
    st.sampled_from(["student", "expected", "data"]),
)


@settings(max_examples=100, deadline=None, database=None, derandomize=True)
@given(st.lists(any_series, max_size=3))
def test_any_numbers_can_be_drawn(series):
    if drawn := laid_out(*series):
        assert 1 <= len(drawn.x_ticks) <= 9 and 1 <= len(drawn.y_ticks) <= 9
        for x, y in (point for trace in drawn.traces for point in coordinates(trace)):
            assert 0 <= x <= chart.WIDTH and abs(y) < 1e5
