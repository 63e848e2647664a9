"""The hat matrix, the residuals, and what leaving out one row does."""

from ..derivation import Derivation
from ..matrices import Board, Hypothesis
from ..matrices.hypotheses import ERRORS, FULL_RANK

# uᵢ is column i of the identity, so I - uᵢuᵢ′ blanks row i.
ROW_LEFT_OUT = Hypothesis(
    "row i is xᵢ′, with leverage hᵢᵢ < 1; β̂₍ᵢ₎ is the fit without it",
    shapes={"xᵢ β̂₍ᵢ₎": "p×1", "Yᵢ eᵢ dᵢ hᵢᵢ Dᵢ": "number", "σ̂": "positive"},
    meanings={
        "hᵢᵢ": "xᵢ′(X′X)⁻¹xᵢ",
        "dᵢ": "Yᵢ - xᵢ′β̂₍ᵢ₎",
        "eᵢ": "Yᵢ - xᵢ′β̂",
        "Dᵢ": "(β̂ - β̂₍ᵢ₎)′X′X(β̂ - β̂₍ᵢ₎)/(pσ̂²)",
    },
    examples={"xᵢ": "X′uᵢ", "Yᵢ": "uᵢ′Y", "β̂₍ᵢ₎": "((I - uᵢuᵢ′)X)⁺Y"},
)


def hat_matrix() -> Derivation:
    """H = X(X′X)⁻¹X′ turns Y into Ŷ, and is symmetric and idempotent with trace p."""
    board = Board(FULL_RANK).start("Ŷ").simplify("Ŷ = Xβ̂, and β̂ = (X′X)⁻¹X′Y", using="Ŷ β̂")
    board.write("= HY", "this names H = X(X′X)⁻¹X′")
    board.write("H′ = X((X′X)⁻¹)′X′", "(ABC)′ = C′B′A′")
    board.write("= H", "X′X is symmetric, and so is its inverse")
    board.write("HH = X(X′X)⁻¹(X′X)(X′X)⁻¹X′", "write H out twice")
    board.simplify("X′X cancels an inverse").write(
        "= H", "fitting the fitted values changes nothing"
    )
    return _trace(board).done(
        "The hat matrix",
        "H is symmetric and idempotent, so it is the perpendicular projection onto the columns "
        "of X.",
    )


def _trace(board: Board) -> Board:
    board.write("tr(H) = tr((X′X)⁻¹X′X)", "tr(AB) = tr(BA) moves the first X to the end")
    return board.write("= tr(Iₚ)", "the inverse cancels").simplify("p ones on the diagonal")


def hat_trace() -> Derivation:
    """tr H = p.

    >>> hat_trace().result
    p
    """
    board = Board(FULL_RANK).start("H").substitute("H", "the hat matrix")
    return _trace(board).done("The leverages add up to p", "So the average leverage is p/n.")


def leverage_bounds() -> Derivation:
    """0 ≤ hᵢᵢ ≤ 1, because hᵢᵢ and 1 − hᵢᵢ are both squared lengths."""
    unit = Hypothesis(
        "uᵢ has 1 in row i and 0 elsewhere",
        shapes={"hᵢᵢ": "number"},
        meanings={"hᵢᵢ": "uᵢ′Huᵢ"},
    )
    board = Board(FULL_RANK, unit).start("hᵢᵢ").substitute("hᵢᵢ", "uᵢ picks out row and column i")
    board.write("= (Huᵢ)′(Huᵢ)", "H = HH = H′H").write("≥ 0", "a sum of squares")
    board.write("1 - hᵢᵢ = uᵢ′(I - H)uᵢ", "uᵢ′uᵢ = 1")
    board.write("= (uᵢ - Huᵢ)′(uᵢ - Huᵢ)", "I − H is symmetric and idempotent too")
    board.write("≥ 0", "a sum of squares")
    return board.done("Every leverage lies between 0 and 1", "Together these give 0 ≤ hᵢᵢ ≤ 1.")


def residual_matrix() -> Derivation:
    """e = (I − H)Y, which is perpendicular to every column of X."""
    board = Board(FULL_RANK).write("e = Y - HY", "e = Y − Ŷ, and Ŷ = HY")
    board.write("= (I - H)Y", "take out the common factor")
    board.write("X′e = (X′ - X′X(X′X)⁻¹X′)Y", "multiply by X′, and write H out")
    return board.simplify("X′X cancels its inverse").done(
        "The residuals in terms of H", "The residuals are perpendicular to every column of X."
    )


def residuals() -> Derivation:
    """e = (I − H)Y has mean 0 and variance σ²(I − H)."""
    board = Board(FULL_RANK, ERRORS).write("e = (I - H)Y", "e = Y − Ŷ, and Ŷ = HY")
    board.substitute("Y", "the model").write("= (I - H)ε", "HX = X, so (I − H)Xβ = 0")
    board.start("E(e)").simplify("E(ε) = 0", using="e Ŷ β̂ Y")
    board.write("V(e) = (I - H)V(ε)(I - H)′", "V(Aε) = A V(ε) A′")
    board.write("= σ²(I - 2H + HH)", "V(ε) = σ²I, and H′ = H")
    board.write("= σ²(I - H)", "HH = H")
    return board.done(
        "The residuals are not the errors",
        "Residual i has variance σ²(1 − hᵢᵢ), and residuals i and j have covariance −σ²hᵢⱼ.",
    )


def deletion() -> Derivation:
    """β̂ − β̂₍ᵢ₎ = (X′X)⁻¹xᵢeᵢ/(1 − hᵢᵢ): the fit without row i needs no refitting."""
    board = Board(FULL_RANK, ROW_LEFT_OUT)
    board.start("dᵢ").substitute("dᵢ", "the error in predicting row i from the others")
    board.write("(X′X - xᵢxᵢ′)β̂₍ᵢ₎ = X′Y - xᵢYᵢ", "the normal equations without row i")
    board.write("X′X(β̂ - β̂₍ᵢ₎) = xᵢdᵢ", "subtract them from X′Xβ̂ = X′Y")
    board.write("β̂ - β̂₍ᵢ₎ = (X′X)⁻¹xᵢdᵢ", "multiply by the inverse")
    board.write("dᵢ = eᵢ + xᵢ′(β̂ - β̂₍ᵢ₎)", "add and subtract xᵢ′β̂")
    board.write("= eᵢ + hᵢᵢdᵢ", "hᵢᵢ = xᵢ′(X′X)⁻¹xᵢ")
    board.write("dᵢ = eᵢ/(1 - hᵢᵢ)", "solve for dᵢ")
    board.write("β̂ - β̂₍ᵢ₎ = (X′X)⁻¹xᵢeᵢ/(1 - hᵢᵢ)", "put dᵢ back")
    return board.done("Leaving out one row", "One fit tells us what every deletion would do.")


def cooks_distance() -> Derivation:
    """Dᵢ = eᵢ²hᵢᵢ / (pσ̂²(1 − hᵢᵢ)²), from the deletion identity."""
    board = Board(FULL_RANK, ROW_LEFT_OUT)
    board.start("Dᵢ").substitute("Dᵢ", "how far the fitted values move; σ̂² estimates σ²")
    board.write("= eᵢ²xᵢ′(X′X)⁻¹X′X(X′X)⁻¹xᵢ/(pσ̂²(1 - hᵢᵢ)²)", "β̂ − β̂₍ᵢ₎ = (X′X)⁻¹xᵢeᵢ/(1 − hᵢᵢ)")
    board.write("= eᵢ²hᵢᵢ/(pσ̂²(1 - hᵢᵢ)²)", "cancel X′X; xᵢ′(X′X)⁻¹xᵢ = hᵢᵢ")
    return board.done(
        "Cook's distance",
        "With the standardized residual rᵢ = eᵢ/(σ̂√(1 − hᵢᵢ)) this is rᵢ²/p times hᵢᵢ/(1 − hᵢᵢ): "
        "influence needs both a residual and leverage.",
    )
