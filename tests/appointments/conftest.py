from tests.web.conftest import make_sqlite_site

__all__ = ["make_sqlite_site"]
