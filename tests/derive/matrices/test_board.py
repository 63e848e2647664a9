import pytest

from lmteach import LmteachError
from lmteach.derive import Board, Hypothesis, StepError
from lmteach.derive.matrices.hypotheses import CORRELATED_ERRORS, ERRORS, FULL_RANK, SOLUTION

SLIPS = [
    ([], "(Xβ)′ = X′β′"),
    ([], "S(β) = Y′Y + β′X′Xβ"),
    ([], "∂S/∂β = X′Xβ - X′Y"),
    ([], "rank(X) = p"),
    ([], "X′e = 0"),
    ([], "S(β) ≥ RSS + S(β)"),
    ([SOLUTION], "RSS ≥ S(β)"),
    ([SOLUTION], "β̂ = X⁺Y"),
    ([FULL_RANK], "H = I"),
    ([FULL_RANK], "tr(H) = n"),
    ([FULL_RANK, ERRORS], "V(e) = σ²I"),
    ([FULL_RANK, ERRORS], "E(RSS) = nσ²"),
    ([FULL_RANK, ERRORS], "E(β̂β̂′) = ββ′"),
    ([FULL_RANK, CORRELATED_ERRORS], "V(β̂) = σ²(X′X)⁻¹"),
    ([CORRELATED_ERRORS], "GH = HG"),
]


@pytest.mark.parametrize(("hypotheses", "line"), SLIPS)
def test_a_classic_slip_is_refused(hypotheses, line):
    with pytest.raises(LmteachError):
        Board(*hypotheses).write(line, "a slip")


@pytest.mark.parametrize(("hypotheses", "line"), SLIPS[1:])
def test_the_rules_alone_prove_no_slip(hypotheses, line):
    board, relation = Board(*hypotheses), "≥" if "≥" in line else "="
    left, right = map(board.read, line.split(relation))
    assert not board.algebra.proves(left, relation, right)


def test_full_rank_is_never_assumed_silently():
    line = "(X′X)⁻¹X′Xβ = β"
    assert Board(FULL_RANK).write(line, "cancel").steps[0].checked == "proved"
    with pytest.raises(StepError):
        Board().write(line, "cancel")


def test_a_true_line_beyond_the_rules_is_marked_as_only_tried():
    assert Board().write("XX⁺X = X", "a pseudoinverse").steps[0].checked == "exact"


def test_a_random_name_is_not_taken_for_a_constant():
    with pytest.raises(LmteachError, match="Cannot work out"):
        Board(ERRORS).start("E(Y)").simplify("Y is not written out")


def test_a_fact_needs_examples_that_meet_it():
    with pytest.raises(LmteachError, match="examples"):
        Board(Hypothesis("Xv = 0", facts=["Xv = 0"]))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("XY = Y", "shapes"),
        ("X⁻¹ = X", "shapes"),
        ("Q = X", "'Q'"),
        ("(X = X", "early"),
        ("X", "one"),
    ],
)
def test_an_unreadable_line_is_explained(line, why):
    with pytest.raises(LmteachError, match=why):
        Board().write(line, "")
