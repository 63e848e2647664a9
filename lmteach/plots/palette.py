"""The one palette, after Okabe and Ito's colours for colour-blind readers.

A colour means the same in every picture: data are blue, what is fitted is orange, residuals are
purple, the truth is green, and whatever the reader has picked out is gold.
"""

BLUE = "#0072B2"
ORANGE = "#D55E00"
GREEN = "#009E73"
PURPLE = "#C2659A"
GOLD = "#E69F00"
SKY = "#56B4E9"
GREY = "#7D8590"
INK = "#1F2328"
PAPER = "#FFFFFF"

DATA, FIT, RESIDUAL, TRUTH, ACCENT, MUTED = BLUE, ORANGE, PURPLE, GREEN, GOLD, GREY

# For the levels of a factor, in this order.
CYCLE = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY)

# What stands in for a colour on a dark page, where it would be too dim.
ON_DARK = {
    BLUE: "#4BA3E3",
    ORANGE: "#FF8440",
    GREEN: "#2CC79B",
    PURPLE: "#E094C0",
    GOLD: "#F5CE42",
    SKY: "#A5DBFA",
    GREY: "#929BA6",
    INK: "#E8EAED",
    PAPER: "#111111",
}
