"""The normal equations for symbolic n and p: where they come from and what solves them."""

from dataclasses import replace
from typing import Any

from ...errors import LmteachError
from ..derivation import Derivation
from ..matrices import Board, Hypothesis
from ..matrices.hypotheses import ANY_RANK, ERRORS, FULL_RANK, SOLUTION
from ..models import fit_equations, row_equations
from ..notation import plain

NULL_VECTOR = {"v": "(Iₚ - X⁺X)w₂"}


def _expanded_sum() -> Board:
    board = Board(ANY_RANK).start("S(β)").substitute("S(β)", "the sum of squared deviations")
    board.expand("multiply out, with (Xβ)′ = β′X′")
    return board.write("= Y′Y - 2β′X′Y + β′X′Xβ", "Y′Xβ is a number, so it equals its transpose")


def sum_of_squares() -> Derivation:
    """S(β) = (Y − Xβ)′(Y − Xβ), multiplied out.

    >>> sum_of_squares()[1]
    (Y - Xβ)′(Y - Xβ) = Y′Y - Y′Xβ - β′X′Y + β′X′Xβ   [multiply out, with (Xβ)′ = β′X′]
    """
    return _expanded_sum().done("The sum of squares", "S is a quadratic function of β.")


def normal_equations(fit: Any = None, *, row: Any = None) -> Derivation:
    """The gradient of S vanishes where X′Xβ̂ = X′Y: for any X, a general row, or a small fit.

    >>> normal_equations(row="1, x")[2]
    n*β̂₀ + β̂₁*Σ(xᵢ) = Σ(Yᵢ)   [row 1 of X′Xβ̂ = X′Y]
    """
    if fit is not None and row is not None:
        raise LmteachError("Give a fit or a row, not both.")
    if row is not None or isinstance(fit, str | list | tuple):
        return row_equations(fit if row is None else row)
    if fit is not None:
        return fit_equations(fit)
    board = _expanded_sum().start("∂S/∂β")
    board.simplify("the gradient of β′a is a, and that of β′X′Xβ is 2X′Xβ", using="∂S/∂β S(β)")
    flat = f"{plain(board.last).replace('β', 'β̂')} = 0"
    board.suppose(Hypothesis("the gradient is zero at β̂", facts=[flat], examples=SOLUTION.examples))
    board.write("X′Xβ̂ = X′Y", "halve and rearrange")
    return board.done(
        "The normal equations",
        "These are p linear equations in p unknowns. A zero gradient does not yet prove a minimum.",
    )


def solvability() -> Derivation:
    """X′Xβ = X′Y has a solution whatever the rank of X."""
    null = Hypothesis("v is any vector with X′Xv = 0", facts=["X′Xv = 0"], examples=NULL_VECTOR)
    board = Board(ANY_RANK, null)
    board.write("(Xv)′(Xv) = v′(X′Xv)", "regroup").simplify("the bracket is zero")
    board.write("Xv = 0", "squares add to zero only if each is zero")
    board.write("rank(X′X) = rank(X)", "so X′X and X send the same vectors to zero")
    board.write("rank([X′X | X′Y]) = rank(X′[X | Y])", "put X′Y beside X′X, and take out X′")
    board.write("≤ rank(X)", "a product has no greater rank than its factor X′")
    board.write("= rank(X′X)", "shown above")
    return board.done(
        "The normal equations always have a solution",
        "The extra column X′Y does not raise the rank, so it is a combination of the columns "
        "of X′X. The weights of that combination are a solution β̂.",
    )


def minimum() -> Derivation:
    """S(β) = RSS + (β̂ − β)′X′X(β̂ − β) ≥ RSS, for any solution β̂."""
    board = Board(ANY_RANK, SOLUTION)
    board.write("X′e = X′Y - X′Xβ̂", "the residuals are e = Y − Xβ̂")
    board.simplify("the normal equations")
    board.write("S(β) = (e + X(β̂ - β))′(e + X(β̂ - β))", "Y − Xβ = e + X(β̂ − β)")
    board.write("= e′e + 2(β̂ - β)′X′e + (β̂ - β)′X′X(β̂ - β)", "multiply out")
    board.write("= RSS + (β̂ - β)′X′X(β̂ - β)", "X′e = 0, and e′e is RSS")
    board.write("≥ RSS", "the last term sums the squares of X(β̂ − β)")
    return board.done(
        "Every solution minimises S",
        "No β does better than β̂, and β does as well exactly when Xβ = Xβ̂.",
    )


def least_squares_estimator() -> Derivation:
    """β̂ = (X′X)⁻¹X′Y, when X has full column rank."""
    board = Board(Hypothesis(FULL_RANK.text, sizes=FULL_RANK.sizes), SOLUTION)
    board.write("rank(X′X) = rank(X)", "X′X and X send the same vectors to zero")
    board.write("= p", "so the p × p matrix X′X has an inverse")
    board.write("β̂ = (X′X)⁻¹(X′Xβ̂)", "multiply by X′X and by its inverse")
    board.write("= (X′X)⁻¹X′Y", "the normal equations")
    return board.done("The least squares estimator", "Under full rank there is just one solution.")


def estimability() -> Derivation:
    """c′β̂ is the same for every solution exactly when c is in the row space of X."""
    solutions = Hypothesis(
        "β̂ and β̂ + v are solutions of the normal equations, so that Xv = 0",
        facts=["Xv = 0"],
        examples={**SOLUTION.examples, **NULL_VECTOR},
        sizes=[(5, 3, 2), (4, 3, 1), (3, 4, 2)],
    )
    cases = Hypothesis("c is either in the row space of X (case 1) or outside it (case 2)")
    board = Board(solutions, cases).write("c′(β̂ + v) - c′β̂ = c′v", "the gap between their answers")
    board.suppose(Hypothesis("c′ = a′X (case 1)", meanings={"c": "X′a"}))
    board.write("= a′Xv", "substitute").simplify("Xv = 0, so all solutions agree")
    board.suppose(Hypothesis("v is chosen not at right angles to c (case 2)"))
    board.write("c′v ≠ 0", "these two solutions disagree")
    return board.done(
        "Which functions c′β are estimable",
        "Only the row space is at right angles to every null vector, so in case 2 there is such "
        "a v. Hence c′β̂ is unique exactly when c is in the row space of X.",
    )


def unbiasedness() -> Derivation:
    """E(c′β̂) = c′β for c in the row space of X, whatever the rank."""
    errors = replace(ERRORS, text="Y = Xβ + ε with E(ε) = 0")
    inside = Hypothesis("c is in the row space of X", {"c": "X′Xw"})
    board = Board(errors, Hypothesis(SOLUTION.text, examples=SOLUTION.examples), inside)
    board.write("rank(X′X) = rank(X)", "shown in proving that a solution always exists")
    board.write("c′ = w′X′X", "for some w, as the rows of X′X therefore span all the row space")
    board.write("E(c′β̂) = E(w′X′Xβ̂)", "substitute")
    board.write("= E(w′X′Y)", "the normal equations")
    board.simplify("E(Y) = Xβ", using="Y").write("= c′β", "w′X′X = c′")
    return board.done("An estimable function is estimated without bias")
