"""Means and variances under repeated sampling, and the distributions that normality adds."""

import sympy as sp

from ..derivation import Derivation
from ..matrices import Board, Hypothesis
from ..matrices.hypotheses import CORRELATED_ERRORS, ERRORS, FULL_RANK
from ..notation import Typed

NEW_ROW = Hypothesis("x₀′ is a new row", shapes={"x₀": "p×1", "Ŷ₀": "1×1"}, meanings={"Ŷ₀": "x₀′β̂"})
NORMAL = Hypothesis(
    "the errors are jointly normal; n > p, and σ̂² = RSS/(n − p)", shapes={"σ̂": "positive"}
)
WHITENED = Hypothesis(
    "",
    shapes={"Z": "n×1", "U": "n×p"},
    meanings={"Z": "G^(-1/2)Y", "U": "G^(-1/2)X", "β̃": "(U′U)⁻¹U′Z"},
)


def _estimator_and_mean(board: Board) -> Board:
    board.start("β̂").substitute("β̂", "the least squares estimator").substitute("Y", "the model")
    board.simplify("multiply out, and cancel the inverse")
    board.start("E(β̂)").simplify("E(ε) = 0", using="β̂ Y")
    return board.write("V(β̂) = (X′X)⁻¹X′V(ε)X(X′X)⁻¹", "V(Aε) = A V(ε) A′")


def estimator_moments() -> Derivation:
    """E(β̂) = β and V(β̂) = σ²(X′X)⁻¹.

    >>> estimator_moments()[-1]
    σ²(X′X)⁻¹X′X(X′X)⁻¹ = σ²(X′X)⁻¹   [cancel the inverse]
    """
    board = _estimator_and_mean(Board(FULL_RANK, ERRORS))
    board.expand("V(ε) = σ²I").simplify("cancel the inverse")
    return board.done("The mean and variance of β̂", "Neither result needed normality.")


def expected_rss() -> Derivation:
    """E(RSS) = (n − p)σ²."""
    board = Board(FULL_RANK, ERRORS).write(
        "RSS = ε′(I - H)′(I - H)ε", "RSS = e′e, and e = (I − H)ε"
    )
    board.write("= ε′(I - H)ε", "I − H is symmetric and idempotent")
    board.write("E(RSS) = tr((I - H)E(εε′))", "a number is its own trace, and tr(AB) = tr(BA)")
    board.write("= σ²(tr(I) - tr(H))", "E(εε′) = σ²I")
    board.write("= (n - p)σ²", "tr(I) = n and tr(H) = p")
    return board.done(
        "The expected residual sum of squares",
        "So, if n > p, σ̂² = RSS/(n − p) estimates σ² without bias.",
    )


def gauss_markov() -> Derivation:
    """No linear unbiased estimator of c′β has a smaller variance than c′β̂."""
    rival = Hypothesis(
        "a′Y is unbiased for c′β whatever β is",
        meanings={"d": "a - X(X′X)⁻¹c"},
        facts=["X′a = c"],
        examples={"c": "X′a"},
    )
    board = Board(FULL_RANK, ERRORS, rival).write("E(a′Y) = a′Xβ", "E(Y) = Xβ")
    board.write("X′a = c", "a′Xβ must equal c′β for every β")
    board.start("d").substitute("d", "the rival's weights less those of c′β̂")
    board.start("X′d").simplify("X′a = c, and the inverse cancels", using="d")
    board.start("V(a′Y)").simplify("V(Y) = σ²I", using="Y")
    board.write("= σ²(X(X′X)⁻¹c + d)′(X(X′X)⁻¹c + d)", "write a in terms of d")
    board.write("= σ²c′(X′X)⁻¹c + σ²d′d", "X′d = 0 removes the cross terms")
    board.write("≥ V(c′β̂)", "the first term is V(c′β̂), and d′d is a sum of squares")
    return board.done(
        "The Gauss-Markov theorem",
        "Equality needs d = 0, and then the rival is c′β̂ itself. Normality played no part.",
    )


def fitted_value() -> Derivation:
    """Ŷ₀ = x₀′β̂ has mean x₀′β and variance σ²x₀′(X′X)⁻¹x₀."""
    board = Board(FULL_RANK, ERRORS, NEW_ROW).start("Ŷ₀").substitute("Ŷ₀", "the fitted value at x₀")
    board.write("E(Ŷ₀) = x₀′E(β̂)", "x₀ is fixed").simplify("β̂ is unbiased", using="β̂ Y")
    board.write("V(Ŷ₀) = x₀′V(β̂)x₀", "V(Aβ̂) = A V(β̂) A′")
    board.simplify("V(β̂) = σ²(X′X)⁻¹", using="β̂ Y")
    return board.done(
        "The mean and variance of a fitted value",
        "At a row of X itself this variance is σ²hᵢᵢ.",
    )


def prediction_error() -> Derivation:
    """Y₀ − Ŷ₀ has mean 0 and variance σ²(1 + x₀′(X′X)⁻¹x₀)."""
    fresh = Hypothesis(
        "Y₀ = x₀′β + ε₀, where ε₀ has mean 0 and variance σ² and is uncorrelated with ε",
        shapes={"Y₀ ε₀": "1×1"},
        meanings={"Y₀": "x₀′β + ε₀"},
        examples={"ε₀": "σz₀"},
    )
    board = Board(FULL_RANK, ERRORS, NEW_ROW, fresh)
    board.write("Y₀ - Ŷ₀ = ε₀ - x₀′(β̂ - β)", "the new error, less the error of the fit")
    board.write("E(Y₀ - Ŷ₀) = 0", "E(ε₀) = 0, and β̂ is unbiased")
    board.write("V(Y₀ - Ŷ₀) = V(ε₀) + x₀′V(β̂)x₀", "β̂ depends on ε alone, so the variances add")
    board.write("= σ²(1 + x₀′(X′X)⁻¹x₀)", "V(β̂) = σ²(X′X)⁻¹")
    return board.done(
        "The error of a prediction",
        "More data shrink the second term but never the 1, so a prediction interval stays wide.",
    )


def _independent_pieces(board: Board) -> Board:
    board.write("E((β̂ - β)e′) = σ²(X′X)⁻¹X′(I - H)", "β̂ − β = (X′X)⁻¹X′ε, and e = (I − H)ε")
    board.simplify("X′H = X′; being normal, β̂ and e are then independent", using="H")
    return board.quote("RSS/σ²", Typed("χ²ₙ₋ₚ"), "I − H is a projection of rank n − p")


def t_statistic() -> Derivation:
    """(c′β̂ − c′β)/(σ̂√k) has the t distribution on n − p degrees of freedom."""
    scale = Hypothesis("c ≠ 0", shapes={"k": "positive"}, meanings={"k": "c′(X′X)⁻¹c"})
    board = Board(FULL_RANK, ERRORS, NORMAL, scale)
    board.start("V(c′β̂)").simplify("V(β̂) = σ²(X′X)⁻¹", using="β̂ Y")
    board.write("= σ²k", "this names k, which the design fixes")
    board.quote("(c′β̂ - c′β)/(σ√k)", sp.Function("N")(0, 1), "c′β̂ is linear in normal errors")
    _independent_pieces(board).quote(
        "(c′β̂ - c′β)/(σ̂√k)",
        Typed("tₙ₋ₚ"),
        "a standard normal over the root of an independent χ²/df",
    )
    return board.done("The t statistic", "The unknown σ cancels from the ratio.")


def f_statistic() -> Derivation:
    """Q/(qσ̂²) has the F distribution on q and n − p degrees of freedom when Cβ = d."""
    null = Hypothesis(
        "Cβ = d, where C has q independent rows",
        shapes={"C": "q×p", "d": "q×1", "Q": "1×1"},
        meanings={"d": "Cβ", "Q": "(Cβ̂ - d)′(C(X′X)⁻¹C′)⁻¹(Cβ̂ - d)"},
    )
    board = Board(FULL_RANK, ERRORS, NORMAL, null)
    board.start("V(Cβ̂)").simplify("V(β̂) = σ²(X′X)⁻¹", using="β̂ Y")
    board.start("Q").substitute("Q", "the rise in RSS when Cβ = d is imposed")
    board.write("E(Q) = qσ²", "Cβ̂ − d has mean 0, so E(Q) = σ² tr(I), with I of size q")
    board.quote("Q/σ²", sp.Pow(sp.Symbol("chi_q"), 2), "a sum of q squared standard normals")
    _independent_pieces(board).quote(
        "Q/(qσ̂²)", Typed("F_(q, n-p)"), "a ratio of independent χ², each over its df"
    )
    return board.done(
        "The F statistic", "When Cβ ≠ d, Q tends to be larger, so large F counts against it."
    )


def whitening() -> Derivation:
    """Z = G^(−1/2)Y follows a linear model with matrix U = G^(−1/2)X and variance σ²I."""
    board = Board(CORRELATED_ERRORS, WHITENED)
    board.start("G").substitute("G", "the one symmetric positive definite root")
    board.start("Z").substitute("Z", "multiply Y by the inverse of that root")
    board.write("E(Z) = G^(-1/2)Xβ", "E(Y) = Xβ").write("= Uβ", "this names U")
    board.write("V(Z) = G^(-1/2)V(Y)G^(-1/2)", "V(AY) = A V(Y) A′, and the root is symmetric")
    board.write("= σ²(G^(-1/2)G^(1/2))(G^(1/2)G^(-1/2))", "V(Y) = σ²G")
    board.simplify("each bracket is I", using="G^(-1/2)")
    return board.done(
        "Whitening", "Z follows an ordinary linear model, with the same β and the same σ²."
    )


def generalized_least_squares() -> Derivation:
    """Least squares on the whitened model gives (X′G⁻¹X)⁻¹X′G⁻¹Y."""
    named = Hypothesis("Z = G^(−1/2)Y and U = G^(−1/2)X")
    board = Board(FULL_RANK, CORRELATED_ERRORS, WHITENED, named)
    board.start("β̃").substitute("β̃", "least squares for Z on U")
    board.simplify("write out U and Z; the root is symmetric", using="U Z")
    board.write("= (X′G⁻¹X)⁻¹X′G⁻¹Y", "the two inverse roots make G⁻¹")
    board.start("E(β̃)").simplify("E(Z) = Uβ", using="β̃ U Z Y")
    board.write("V(β̃) = σ²(U′U)⁻¹", "V(Z) = σ²I").write("= σ²(X′G⁻¹X)⁻¹", "U′U = X′G⁻¹X")
    return board.done(
        "Generalized least squares",
        "Gauss-Markov applies to Z, so β̃ is the best linear unbiased estimator.",
    )


def ignoring_correlation() -> Derivation:
    """Under V(Y) = σ²G ordinary least squares is unbiased, but V(β̂) is not σ²(X′X)⁻¹."""
    board = _estimator_and_mean(Board(FULL_RANK, CORRELATED_ERRORS)).expand("V(ε) = σ²G")
    return board.done(
        "Ordinary least squares under correlation",
        "β̂ is still unbiased. But G keeps the inverse from cancelling, so the usual standard "
        "errors are in general wrong.",
    )
