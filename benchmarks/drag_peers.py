"""The leverage explorer's picture, built the usual two ways. These run in the notebook's kernel."""

import numpy as np
import pandas as pd

import lmteach as lt


def points(n=30):
    rng = np.random.default_rng(0)
    x = np.append(rng.uniform(0, 6, n - 1), 9)
    return pd.DataFrame({"x": x, "y": 2 + x / 2 + rng.normal(0, 0.6, n)})


def with_interact():
    """A slider moves the last point; statsmodels refits, and matplotlib draws a new figure."""
    import matplotlib.pyplot as plt
    import statsmodels.api as sm
    from ipywidgets import interact

    x, y = points().to_numpy(copy=True).T
    X = sm.add_constant(x)

    @interact(height=(0, 10, 0.05))
    def draw(height=5):
        y[-1] = height
        fit = sm.OLS(y, X).fit()
        h, row = fit.get_influence().hat_matrix_diag, X[-1] @ fit.model.pinv_wexog
        _, axes = plt.subplot_mosaic("ab;ac", figsize=(9.6, 3.8), layout="constrained")
        axes["a"].vlines(x, y, fit.fittedvalues, label="residuals")
        axes["a"].plot(x, y, "o")
        axes["a"].plot(x, fit.fittedvalues, label="least squares fit")
        axes["a"].set(title="The data", xlabel="x", ylabel="y")
        axes["a"].legend(loc="upper left")
        axes["b"].bar(x, h, width=0.2)
        axes["b"].axhline(h.mean(), linestyle="--")
        axes["b"].set(title="Leverage: the diagonal of H", ylabel="$h_{ii}$")
        axes["c"].bar(x, row, width=0.2)
        axes["c"].set(title="The picked point's row of H", xlabel="x", ylabel="$h_{ij}$")
        plt.show()


def with_no_work():
    """A slider whose value Python sends back as a label: what Jupyter and the browser cost."""
    from ipywidgets import IntSlider, Label, VBox, dlink

    slider, label = IntSlider(50, readout=False), Label()
    dlink((slider, "value"), (label, "value"), str)
    return VBox([slider, label])


def with_bqplot():
    """The point is dragged, and the marks are updated in place from lmteach's own numerics."""
    import bqplot as bq
    from ipywidgets import HBox, Layout, VBox

    def figure(low, high, height):
        scales = {"x": bq.LinearScale(min=-1, max=11), "y": bq.LinearScale(min=low, max=high)}
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        margin = {"top": 10, "bottom": 30, "left": 50, "right": 10}
        size = Layout(width="470px", height=f"{height}px")
        return bq.Figure(axes=axes, layout=size, fig_margin=margin), scales

    figures, scales = zip(figure(0, 10, 380), figure(0, 1, 190), figure(-1, 1, 190), strict=True)
    dots = bq.Scatter(**points(), scales=scales[0], enable_move=True, update_on_move=True)
    line = bq.Lines(scales=scales[0])
    residuals, leverages, row = (bq.Lines(scales=s) for s in scales)
    for one, marks in zip(figures, [[line, residuals, dots], [leverages], [row]], strict=True):
        one.marks = marks

    def stems(mark, low, high):
        # One path with gaps, which bqplot draws faster than a path or a bar for each point.
        with mark.hold_sync():
            mark.x = np.repeat(dots.x, 3)
            mark.y = np.column_stack(np.broadcast_arrays(low, high, np.nan)).ravel()

    def update(_=None):
        fit = lt.lm(X=np.vander(dots.x, 2), y=dots.y)
        with line.hold_sync():
            line.x, line.y = [-1, 11], np.polyval(fit.coef, [-1, 11])
        stems(residuals, dots.y, fit.fitted)
        stems(leverages, 0, fit.leverage)
        stems(row, 0, fit.hat_row(len(dots.x) - 1))

    dots.observe(update, "y")
    update()
    return HBox([figures[0], VBox(figures[1:])])
