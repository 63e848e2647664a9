"""The course's symbols, and the hypotheses that its derivations make about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hypothesis:
    """An assumption in words, in equations, and as a way to make examples that meet it.

    `meanings` say what names stand for. `facts` are equations that a proof may use to replace
    their first term. `examples` build a name from freely drawn ones so that the facts hold.
    `shapes` declare further names, and `sizes` are the values of (n, p, r) to try.
    """

    text: str
    meanings: Mapping[str, str] = field(default_factory=dict)
    facts: Sequence[str] = ()
    examples: Mapping[str, str] = field(default_factory=dict)
    shapes: Mapping[str, str] = field(default_factory=dict)
    symmetric: Sequence[str] = ()
    error_variance: str = ""
    sizes: Sequence[tuple[int, int, int]] = ()


# Until a hypothesis says more, X has any rank r, and may have more columns than rows.
NOTATION = Hypothesis(
    "",
    shapes={
        "X": "n×p",
        "Y ε e Ŷ a d z uᵢ": "n×1",
        "β β̂ β̃ c v w ∂S/∂β w₁ w₂ w₃": "p×1",
        "H": "n×n",
        "S(β) S(β̂) RSS z₀": "1×1",
        "σ s": "positive",
        "X₁": "n×r",
        "X₂": "r×p",
    },
    meanings={
        "S(β)": "(Y - Xβ)′(Y - Xβ)",
        "S(β̂)": "(Y - Xβ̂)′(Y - Xβ̂)",
        "∂S/∂β": "∇(S(β))",
        "Ŷ": "Xβ̂",
        "e": "Y - Ŷ",
        "RSS": "e′e",
    },
    examples={"X": "X₁X₂"},
    sizes=[(5, 3, 2), (4, 2, 2), (3, 4, 2)],
)

ANY_RANK = Hypothesis("X is n × p, of any rank")

SOLUTION = Hypothesis(
    "β̂ is any solution of the normal equations",
    facts=["X′Y = X′Xβ̂"],
    examples={"β̂": "X⁺Y + (Iₚ - X⁺X)w₁"},
)

FULL_RANK = Hypothesis(
    "X has full column rank p",
    meanings={"β̂": "(X′X)⁻¹X′Y", "H": "X(X′X)⁻¹X′"},
    sizes=[(5, 2, 2), (6, 3, 3), (4, 1, 1)],
)

ERRORS = Hypothesis(
    "Y = Xβ + ε with E(ε) = 0 and V(ε) = σ²I",
    meanings={"Y": "Xβ + ε"},
    examples={"ε": "σz"},
    error_variance="σ²I",
)

CORRELATED_ERRORS = Hypothesis(
    "Y = Xβ + ε with E(ε) = 0 and V(ε) = σ²G, for a known positive definite G",
    shapes={"G G^(1/2) G^(-1/2) G₁": "n×n"},
    meanings={"Y": "Xβ + ε", "G": "G^(1/2)G^(1/2)", "G^(-1/2)": "G^(1/2)⁻¹"},
    examples={"G^(1/2)": "G₁′G₁ + I", "ε": "σG^(1/2)z"},
    symmetric=["G", "G^(1/2)", "G^(-1/2)"],
    error_variance="σ²G",
)
