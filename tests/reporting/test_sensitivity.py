import numpy as np

from linkbench.reporting import sensitivity
from linkbench.reporting.results import Results
from tests.reporting.made_up import around, column, record


def panels_of(parameters, parameter, swept=10, **cell):
    tuned = column(around(0.5), parameters=parameters, **cell)
    tuned.swept = swept
    results = Results([record("a", {"mine": tuned}, settings={"tuning": "probe"})])
    return results, sensitivity.curve_panels(results, "auc", ["mine"], parameter)


def test_two_parameters_give_a_line_for_each_value_of_the_other():
    grid = {"a": [1, 2, 3], "kind": ["x", None]}
    cell = {"curve": [1, 2, 3, 4, 5, 6], "setting": "a=2 kind=None"}
    _, (panel,) = panels_of(grid, "a", **cell)
    assert [(x.label, list(x.means), bool(x.chosen)) for x in panel.curves] == [
        ("kind = x", [1, 3, 5], False),
        ("kind = None", [2, 4, 6], True),
    ]
    results, found = panels_of(grid, "kind", **cell)
    assert [list(x.means) for x in found[0].curves] == [[1, 2], [3, 4], [5, 6]]
    (axes,) = sensitivity._figure(results, "auc", "kind", found).axes
    assert [x.get_text() for x in axes.get_xticklabels()] == ["x", "None"]


def test_a_large_grid_is_cut_through_the_chosen_setting():
    grid = {"a": [1, 2, 3], "b": [1, 2, 3], "c": [1, 2, 3]}
    _, (panel,) = panels_of(grid, "b", curve=list(range(27)), setting="a=3 b=1 c=2")
    assert [list(x.means) for x in panel.curves] == [[19, 22, 25]]


def test_only_means_over_all_the_splits_are_on_the_solid_line():
    grid, cell = {"a": [1, 2, 3, 4]}, {"curve": [0.1, 0.5, 0.4, 0.2], "setting": "2"}
    results, found = panels_of(grid, "a", curve_splits=[3, 10, 10, 6], **cell)
    (axes,) = sensitivity._figure(results, "auc", "a", found).axes
    np.testing.assert_equal(axes.lines[0].get_ydata(), [np.nan, 0.5, 0.4, np.nan])
    heights = np.unique(axes.collections[0].get_paths()[0].vertices[:, 1])
    np.testing.assert_allclose(heights / heights.max(), [0, 0.3, 0.6, 1])
    _, (panel,) = panels_of(grid, "a", swept=4, **cell)
    assert list(panel.curves[0].splits) == [4] * 4 and not panel.curves[0].complete.any()
