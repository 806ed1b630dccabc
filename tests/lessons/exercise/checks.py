"""What `note` must do. pytest runs this file only when it is named."""

import pytest

from tests.lessons.exercise import note as yours

BOUNDARIES = [
    (100, "1,0"), (80, "1,0"), (79.99, "1,3"), (79.5, "1,3"), (78, "1,3"), (70, "1,3"),
    (69.99, "1,7"), (65, "1,7"), (64.99, "2,0"), (60, "2,0"), (59.99, "2,3"), (55, "2,3"),
    (54.99, "2,7"), (50, "2,7"), (49.99, "3,0"), (47, "3,0"), (46.99, "3,3"), (44, "3,3"),
    (43.99, "3,7"), (42, "3,7"), (41.99, "4,0"), (40, "4,0"), (39.99, "5,0"), (39.5, "5,0"),
    (0, "5,0"),
]  # fmt: skip
REFUSED = [-0.01, 100.01, True, False, "78", None, float("nan"), float("inf"), float("-inf")]


class TestNote:
    note = staticmethod(yours.note)

    @pytest.mark.parametrize(("punkte", "grade"), BOUNDARIES)
    def test_gives_the_grade_on_both_sides_of_each_boundary(self, punkte, grade):
        assert self.note(punkte) == grade

    @pytest.mark.parametrize("punkte", REFUSED, ids=repr)
    def test_refuses_what_is_no_score(self, punkte):
        with pytest.raises(ValueError):
            self.note(punkte)
