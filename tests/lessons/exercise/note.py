"""Exercise 1 of docs/lessons.md. This function is yours to write."""


def note(punkte):
    """Give the grade as text, such as "1,3", by the table in nordlicht/lab/lessons/kurs/kurs.md.

    Raise ValueError for anything but a number from 0 to 100.
    """
    raise NotImplementedError
