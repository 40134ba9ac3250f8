"""Power against sample size."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..document.wording import Wording
from ..engines.power import Curves
from . import canvas
from .canvas import GREY

# The line and the colour of the larger effect, the planned one and the smaller.
_LOOKS = ((":", 2), ("-", 0), ("--", 1))


def draw(curves: Curves, wording: Wording, ax: Axes | None) -> Figure:
    (axes,) = canvas.panels(ax, (5.6, 3.8))
    sizes = curves.sizes
    for (f, powers), (line, position) in zip(curves.by_effect, _LOOKS, strict=True):
        axes.plot(sizes, powers, line, color=canvas.colour(position, 3), label=wording.line("legend.f", f=f))
    axes.plot([sizes[0], curves.n, curves.n], [curves.power, curves.power, 0], color=GREY, linewidth=0.8)
    axes.plot(curves.n, curves.power, "o", color=canvas.colour())
    axes.set(xlim=(sizes[0], sizes[-1]), ylim=(0, 1.02))
    x = wording.line("axis.n_per_group" if curves.has_groups else "axis.n")
    canvas.name_axes(axes, x=x, y=wording.line("axis.power"))
    axes.legend(loc="lower right", frameon=False)
    return canvas.figure_of(axes)
