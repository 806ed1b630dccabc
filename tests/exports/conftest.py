from tests.desk.conftest import eifel

__all__ = ["eifel"]
