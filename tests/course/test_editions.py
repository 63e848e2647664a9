import nbformat

from lmteach.course.editions import reading_edition, student_edition
from tests.course.samples import chapter, code, fold, notebook, prose


def test_the_answer_moves_into_the_solutions_fold():
    source = chapter("First")
    edition = student_edition(source)
    assert edition.cells[5].source == "beta = ..."
    assert edition.cells[-1].source == fold(
        "Worked solution", "It is a ratio.\n\n```python\nbeta = 3.932\n```"
    )
    assert not any(cell.get("outputs") for cell in edition.cells)
    assert source.cells[5].source == "beta = 3.932"


def test_without_solutions_the_answer_is_nowhere_and_the_hint_stays():
    for make in (student_edition, reading_edition):
        stored = nbformat.writes(make(chapter("First"), solutions=False))
        assert "3.932" not in stored and "ratio" not in stored
        assert "Divide." in stored


def test_a_students_edition_is_its_own_students_edition():
    edition = student_edition(chapter("First"))
    assert student_edition(edition) == edition


def test_an_open_answer_is_blanked_and_goes_only_to_its_own_exercise():
    edition = student_edition(
        notebook(
            code("unsolved = 1", tags=["answer"]),
            prose("### Exercise 2"),
            prose("Because of the outlier.", tags=["answer"]),
            prose(fold("Model answer", "Look."), tags=["solution"]),
        )
    )
    assert [cell.source for cell in edition.cells] == [
        "# Your answer here.",
        "### Exercise 2",
        "*Your answer here.*",
        fold("Model answer", "Look.\n\nBecause of the outlier."),
    ]
